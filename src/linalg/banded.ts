import type { Job } from '../runtime/job.ts';
import { sliceColumns, createDense, getRow, sliceRows, type Dense } from './matrix.ts';
import { multiplyInto } from './products.ts';
import { packPanels } from './scores/vector-index.ts';
import { transposeDense } from './dense64.ts';

const STRIP = 32;

/** A B for a small B, leaving out the zeros above and below each strip of B: quicker if it is triangular or diagonal. */
export function multiplyBanded(
  job: Job,
  a: Dense,
  b: Dense,
  out = createDense(job, a.rows, b.columns),
): Promise<Dense> {
  return job.withChildScope(async (job) => {
    const columns = transposeDense(job, b);
    for (let first = 0; first < b.columns; first += STRIP) {
      const last = Math.min(first + STRIP, b.columns);
      let [top, bottom] = [b.rows, 0];
      for (let j = first; j < last; j++) {
        top = Math.min(top, Math.max(0, getRow(columns, j).findIndex(Boolean)) & ~3);
        bottom = Math.max(bottom, getRow(columns, j).findLastIndex(Boolean) + 1);
      }
      const data = await packPanels(job, sliceColumns(sliceRows(columns, first, last), top, bottom));
      const panels = { data, rowBytes: 32, panelBytes: 32 * (bottom - top) };
      await multiplyInto(job, sliceColumns(out, first, last), sliceColumns(a, top, bottom), panels, 1, false);
    }
    return out;
  });
}
