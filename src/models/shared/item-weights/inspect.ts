import { getCell } from '../../../linalg/dense64.ts';
import { getRowIndices } from '../../../linalg/matrix.ts';
import { forEachBatch } from '../../../linalg/scores/scores.ts';
import type { CreateInspector } from '../../inspection.ts';
import { getEntryWeight } from '../queries.ts';

/** For any scorer of `createLinearScorer`: an entry contributes its item's weight on the explained item. */
export const inspectLinear: CreateInspector = ({ getItemWeights }) => ({
  async explainScore(job, query, item) {
    const rows = getItemWeights!(job, getRowIndices(query.history, 0));
    const contributions = new Float32Array(rows.rows);
    await forEachBatch(job, rows, undefined, async (_, batch, firstRow) => {
      for (let row = 0; row < batch.rows; row++) contributions[firstRow + row] = getCell(batch, row, item);
    });
    return contributions.map((contribution, entry) => contribution * getEntryWeight(query, entry));
  },
});
