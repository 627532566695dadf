/** Scores that are products of vectors, and rows and batches of any scores. */
import type { Job } from '../../runtime/job.ts';
import { sliceColumns, sliceRows, type Dense } from '../matrix.ts';
import { multiplyInto } from '../products.ts';
import { addColumns, createWideDense } from '../wide.ts';
import { getProductSplit, recipes, type Product, type Recipe, type Scores } from './recipe.ts';
import { packPanels, type VectorIndex } from './vector-index.ts';

export type Shape = Pick<Scores, 'rows' | 'columns'>;

export function createScores({ rows, columns }: Shape, recipe: Recipe, addTo: Scores['addTo']): Scores {
  const scores = { rows, columns, addTo };
  recipes.set(scores, recipe);
  return scores;
}

/** Allocates a batch in `job` with `rowCount` rows of `scores`, from `firstRow` on. */
export async function computeBatch(
  job: Job,
  scores: Scores,
  firstRow: number,
  rowCount: number,
): Promise<Dense> {
  const batch = await createWideDense(job, rowCount, scores.columns);
  await scores.addTo(job, batch, firstRow, 1);
  return batch;
}

/** The product is added last, so that `addTo` rounds exactly as bounded top-k selection does. */
export function addProductTerm(product: Product, remainder?: Scores): Scores {
  const { queries, index, factors } = product;
  const shape = { rows: queries.rows, columns: index.count };
  const addUnscaled: Scores['addTo'] = async (job, out, firstRow, weight) => {
    const data = await index.getLayout(job, packPanels);
    const panels = { data, rowBytes: 32, panelBytes: 32 * queries.columns };
    await multiplyInto(job, out, sliceRows(queries, firstRow, firstRow + out.rows), panels, weight, true);
  };
  const unscaled = { ...shape, addTo: addUnscaled };
  const term = factors ? createScaled(unscaled, factors) : unscaled;
  const recipe: Recipe = { kind: 'product', product, remainder };
  return createScores(remainder ?? shape, recipe, async (job, out, firstRow, weight) => {
    await remainder?.addTo(job, out, firstRow, weight);
    await term.addTo(job, sliceColumns(out, 0, index.count), firstRow, weight * product.weight);
  });
}

export const createScaled = (operand: Scores, factors: Float32Array): Scores =>
  createScores(operand, { kind: 'scale', operand, factors }, (job, out, firstRow, weight) =>
    job.withChildScope(async (job) =>
      addColumns(job, out, await computeBatch(job, operand, firstRow, out.rows), weight, { scales: factors }),
    ),
  );

/** The dot product of each row of `queries` with each vector of `index`. */
export const createProductScores = (queries: Dense, index: VectorIndex): Scores =>
  addProductTerm({ queries, index, weight: 1 });

/** One row of `scores`, computed once however often it is read. */
export async function materializeRow(job: Job, scores: Scores, row: number): Promise<Scores> {
  const batch = await computeBatch(job, scores, row, 1);
  const addTo: Scores['addTo'] = (job, out, _, weight) => addColumns(job, out, batch, weight, {});
  return { rows: 1, columns: scores.columns, addTo };
}

/** Prepares scores of one row for repeated top-k selection. A product is left lazy, since its bounds skip most of it. */
export const cacheSingleRow = async (job: Job, scores: Scores): Promise<Scores> =>
  getProductSplit(scores) ? scores : materializeRow(job, scores, 0);
