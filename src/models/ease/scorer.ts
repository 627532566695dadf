/** Serves EASE's weights B = I − P/diag P from the primal or the dual inverse. `fit.ts` defines the notation. */
import { buildSparse } from '../../linalg/build-sparse.ts';
import { createDense, toBinary, type Dense, type Sparse } from '../../linalg/matrix.ts';
import { multiplySparse } from '../../linalg/products.ts';
import { addSparseProduct, multiplyWide } from '../../linalg/wide-products.ts';
import { addColumns } from '../../linalg/wide.ts';
import type { Job } from '../../runtime/job.ts';
import { lazy } from '../../runtime/lazy.ts';
import type { OpenScorer } from '../contract.ts';
import type { Fitted } from '../fitted.ts';
import { createLinearScorer } from '../shared/item-weights/linear.ts';

function forEachEntry(matrix: Sparse, row: number, visit: (column: number, value: number) => void): void {
  const { rowOffsets, indices, values } = matrix;
  for (let entry = rowOffsets[row]; entry < rowOffsets[row + 1]; entry++)
    visit(indices[entry], values?.[entry] ?? 1);
}

/** Queries × users: history × diag(`itemScales`) × `byItem`. */
const projectOntoUsers = (job: Job, history: Sparse, byItem: Sparse, itemScales?: Float32Array): Sparse =>
  buildSparse(job, history.rows, byItem.columns, (row, add) =>
    forEachEntry(history, row, (item, weight) =>
      forEachEntry(byItem, item, (user, value) => add(user, weight * (itemScales?.[item] ?? 1) * value)),
    ),
  );

export interface EaseItemsModel extends Fitted {
  format: 'easeItems';
  shared: {
    /** −P with a zero diagonal, over `headItems`. */
    inverse: Dense;
    /** 1/diag P. */
    scales: Float32Array;
    /** One row: the items that P covers. */
    headItems: Sparse;
    /** Items × users, weighted: the raters of the items outside `headItems`, if there are any. */
    tailItems?: Sparse;
  };
  /** X, if `tailItems` is present. */
  perUser?: { byUser?: Sparse };
}

export const openEaseItems: OpenScorer<EaseItemsModel> = ({ shared, perUser }, context) => {
  const { inverse, scales, headItems, tailItems } = shared;
  const getHeadIndices = lazy(context.scope, async (job) => {
    const headIndices = job.array(Int32Array, headItems.columns).fill(-1);
    for (const [index, item] of headItems.indices.entries()) headIndices[item] = index;
    return headIndices;
  });
  return createLinearScorer(context, async (job, out, { history }, weight) => {
    const headIndices = await getHeadIndices(job);
    const headHistory = buildSparse(job, history.rows, inverse.rows, (row, add) =>
      forEachEntry(history, row, (item, value) => headIndices[item] >= 0 && add(headIndices[item], value)),
    );
    const sums = await multiplyWide(job, history.values ? headHistory : toBinary(headHistory), inverse);
    await addColumns(job, out, sums, weight, { scales, targetColumns: headItems.indices });
    if (tailItems && perUser?.byUser)
      await addSparseProduct(job, out, projectOntoUsers(job, history, tailItems), perUser.byUser, weight);
  });
};

export interface EaseUsersModel extends Fitted {
  format: 'easeUsers';
  /** Xᵀ. */
  shared: { byItem: Sparse };
  /** −1/λ, h and 1/(1 − h). */
  perItem: { inputs: Float32Array; leverages: Float32Array; scales: Float32Array };
  /** −K and R⁻¹. */
  perUser: { inverse: Dense; inverseUserWeights: Float32Array };
}

/**
 * A history x has the dual coefficients a = xΛ⁻¹XᵀK over the training users, and the scores (aX − xh)/(1 − h). For a
 * training user, a is that user's row of I − R⁻¹K.
 */
export const openEaseUsers: OpenScorer<EaseUsersModel> = (
  { shared: { byItem }, perItem: { inputs, leverages, scales }, perUser: { inverse, inverseUserWeights } },
  context,
) =>
  createLinearScorer(context, async (job, out, { history, firstUser }, weight) => {
    const { rows } = history;
    const projection =
      firstUser === undefined
        ? projectOntoUsers(job, history, byItem, inputs)
        : buildSparse(job, rows, inverse.rows, (row, add) =>
            add(firstUser + row, inverseUserWeights[firstUser + row]),
          );
    const coefficients = createDense(job, inverse.rows, rows);
    await addColumns(job, coefficients, await multiplyWide(job, projection, inverse), 1, {
      transposed: true,
    });
    for (let row = 0; row < rows; row++) {
      if (firstUser !== undefined) coefficients.data[(firstUser + row) * coefficients.stride + row] += 1;
      forEachEntry(history, row, (item, value) => {
        out.data[row * out.stride + item] -= value * weight * leverages[item] * scales[item];
      });
    }
    const sums = await multiplySparse(job, byItem, coefficients);
    await addColumns(job, out, sums, weight, { transposed: true, scales });
  });
