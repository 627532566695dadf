import { getCell, tabulateDense } from '../../linalg/dense64.ts';
import { dotEntries } from '../../linalg/products.ts';
import type { CreateInspector } from '../inspection.ts';
import { createExplicitInspector } from '../shared/explicit/inspect.ts';
import type { FoldIn } from '../shared/explicit/scorer.ts';
import type { NonNegativeRatingsModel } from './scorer.ts';

export const inspectNonNegativeRatings: CreateInspector<NonNegativeRatingsModel, FoldIn> = (scorer) => {
  const { shrinkage } = scorer.fitted.numbers;
  const { basis } = scorer.fitted.perItem;
  // At the minimum, p − center = p ∘ Σ (y/ŷ − 1) q ÷ shrinkage: one term per history entry.
  const inspector = createExplicitInspector(scorer, async (job, ratings, item) => {
    const { vectors: p } = await scorer.foldIn(job, ratings);
    const direction = tabulateDense(job, 1, p.columns, (_, k) => getCell(p, 0, k) * getCell(basis, item, k));
    const estimates = await dotEntries(job, ratings, p, basis);
    const dots = await dotEntries(job, ratings, direction, basis);
    return dots.map((dot, entry) => (dot * (ratings.values[entry] / estimates[entry] - 1)) / shrinkage);
  });
  return { ...inspector, components: basis };
};
