import {
  createDense64,
  factorCholesky,
  getCell,
  solveCholesky,
  toDense,
  toDense64,
} from '../../linalg/dense64.ts';
import { createSparseRow, getRowIndices } from '../../linalg/matrix.ts';
import { dotEntries } from '../../linalg/products.ts';
import { gatherRows } from '../../linalg/rows.ts';
import { solveRows } from '../../linalg/solve-rows.ts';
import { splitBiases, type CreateInspector } from '../inspection.ts';
import type { Factorization } from '../shared/factor-scorer.ts';
import { getEntryWeight } from '../shared/queries.ts';
import { fitCoordinates } from './coordinates.ts';
import type { CovarianceItemModel } from './item-scorer.ts';
import { getPairScale, scaleHistory } from './scaling.ts';
import type { CovarianceUserModel } from './user-scorer.ts';

export const inspectCovarianceItem: CreateInspector<CovarianceItemModel, Factorization> = (scorer) => {
  const { fitted } = scorer;
  const { coordinates, solutions, scales } = fitted.perItem;
  const { gram } = fitted.shared;
  const { offsetPerItem } = fitted.numbers;
  const nonNegative = fitted.numbers.nonNegative > 0;
  return {
    // On the components that are not clamped to 0, φ = (BBᵀ)⁻¹ Σ mᵢBᵢ: one term per history entry.
    async explainScore(job, query, item) {
      const observed = await scaleHistory(job, query, fitted);
      const phi = await fitCoordinates(job, observed, coordinates, gram, nonNegative);
      const minPivots = Array.from({ length: gram.rows }, (_, k) =>
        nonNegative && getCell(phi, 0, k) === 0 ? Infinity : 0,
      );
      const factor = await factorCholesky(job, toDense64(job, gram), minPivots);
      const solution = createDense64(job, 1, gram.rows, (_, k) => getCell(solutions, item, k));
      const direction = toDense(job, await solveCholesky(job, factor, solution));
      const items = getRowIndices(query.history, 0);
      const history = createSparseRow(job, coordinates.rows, items);
      const getScale = (item: number): number => getPairScale(history, item, fitted);
      return (await dotEntries(job, history, direction, coordinates)).map((dot, entry) => {
        const contribution = (dot + offsetPerItem) * getEntryWeight(query, entry) * getScale(items[entry]);
        return contribution / getScale(item);
      });
    },
    async computeEmbeddings(job, users) {
      // Unless the items are scaled, o shifts all of a user's scores equally, so its column is dropped.
      const columns = solutions.columns + Number(Boolean(scales) && offsetPerItem > 0);
      return {
        items: { ...(await scorer.computeItemVectors(job)), columns },
        users: users && { ...(await scorer.computeQueryVectors(job, users)), columns },
      };
    },
    components: nonNegative ? coordinates : undefined,
  };
};

export const inspectCovarianceUser: CreateInspector<CovarianceUserModel, Factorization> = (scorer) => {
  const { fitted } = scorer;
  const { basis, offsets, reduced } = fitted.perItem;
  const { knownWeight: weight, nonNegative, userScaling } = fitted.numbers;
  return {
    // The score is o + φA⁻¹(z₀ + Σ (mᵢ − a oᵢ)φᵢ): one term per history entry.
    async explainScore(job, query, item) {
      const direction = await gatherRows(job, basis, [item]);
      if (weight > 0) await solveRows(job, direction, query.history, { basis, weight, target: 0 });
      const items = getRowIndices(query.history, 0);
      const dots = await dotEntries(job, createSparseRow(job, basis.rows, items), direction, basis);
      const getScale = (item: number): number => getPairScale(query.history, item, fitted);
      return dots.map((dot, entry) => {
        const target = getEntryWeight(query, entry) * getScale(items[entry]) - weight * offsets[items[entry]];
        return (dot * target) / getScale(item);
      });
    },
    async computeEmbeddings(job, users) {
      const items = await scorer.computeItemVectors(job);
      const userVectors = users && (await scorer.computeQueryVectors(job, users));
      if (items.columns === basis.columns || userScaling) return { items, users: userVectors };
      // Without user scaling, the users' last column is 1, so the offsets are biases.
      return { ...splitBiases(items), users: userVectors && { ...userVectors, columns: basis.columns } };
    },
    components: nonNegative ? reduced : undefined,
  };
};
