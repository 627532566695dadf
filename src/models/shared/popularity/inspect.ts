import { getRowLength } from '../../../linalg/matrix.ts';
import type { CreateInspector } from '../../inspection.ts';

/** No history entry contributes to a non-personalized score. */
export const inspectNonPersonalized: CreateInspector = () => ({
  explainScore: async (_, { history }) => new Float32Array(getRowLength(history, 0)),
});
