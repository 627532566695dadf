/**
 * Wu's regularized matrix factorization, with biases. On standardized ratings y it minimizes
 *
 *     Σ (y − b − c − u·v)² + Σ users s (λ‖u‖² + 4b²) + Σ items s (λ‖v‖² + 4c²)
 *
 * by alternating least squares. s = 1 + (the row's ratings) / 2000.
 */
import { fitBiasedFactors } from '../shared/explicit/als.ts';
import { createRegularizedFitter } from '../shared/explicit/regularization.ts';
import type { Options } from './options.ts';

export const { fit, getTuningSpace, getSearchSpaces } = createRegularizedFitter<Options>(fitBiasedFactors, 1);
