import type { Job } from '../../runtime/job.ts';
import { sliceRows } from '../matrix.ts';
import { scaleRows } from '../rows.ts';
import { addProductTerm } from './algebra.ts';
import { MIN_BOUNDED_RANK } from './operators.ts';
import { createMix, type Mix } from './mix.ts';
import { getProductSplit, type Scores } from './recipe.ts';
import { selectSumTopK } from './sum-top-k.ts';

/**
 * The mix, with the product in its primary scores kept separable. That product is bounded twice, for the level and for
 * the list, so its rank must be twice the usual minimum. Undefined if there is no such product.
 */
export async function createBoundedMix(job: Job, mix: Mix): Promise<Scores | undefined> {
  const { rows, columns } = mix.primary;
  const { product, remainder = { rows, columns, addTo: async () => {} } } =
    getProductSplit(mix.primary) ?? {};
  if (!product || product.queries.columns < 2 * MIN_BOUNDED_RANK || rows < mix.secondary.rows)
    return undefined;
  const getSelector: Mix['getSelector'] = (firstRow) => (job, top, batch) =>
    selectSumTopK(job, top, batch, 0, { ...product, queries: sliceRows(product.queries, firstRow, rows) });
  const [rowFactors, factors] = [job.array(Float32Array, rows), job.array(Float32Array, columns)];
  for (let row = 0; row < rows; row++) rowFactors[row] = Number(mix.usesPrimary(row));
  for (let column = 0; column < columns; column++)
    factors[column] = mix.gates[column] < 1 ? (product.factors?.[column] ?? 1) : 0;
  const queries = await scaleRows(job, product.queries, rowFactors);
  return addProductTerm(
    { ...product, queries, factors },
    createMix({ ...mix, primary: remainder, getSelector }),
  );
}
