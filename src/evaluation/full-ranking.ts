/** A user's full ranking is their final list, followed by all other items in order of the model's scores. */
import { getCell } from '../linalg/dense64.ts';
import { getRowLength, type Sparse } from '../linalg/matrix.ts';
import { createTopK, forEachBatch, selectBatchTopK, type TopK } from '../linalg/scores/scores.ts';
import { mergeLayerLists, type ScoreLayer } from '../pipeline/candidates/score-generator.ts';
import type { Pipeline } from '../pipeline/pipeline.ts';
import type { ListQueries } from '../pipeline/queries.ts';
import { readList } from '../pipeline/top-k.ts';
import type { Job } from '../runtime/job.ts';
import { getListIndices } from './metrics.ts';

/** Returns the lists of a batch of users, and for each row the ranks of its items in `test` (−1 if unranked). */
export async function rankHeldOutItems(
  job: Job,
  pipeline: Pipeline,
  queries: ListQueries,
  test: Sparse,
): Promise<{ lists: TopK; getRanks(row: number): Int32Array }> {
  const { model, request, candidateCount } = pipeline;
  const { firstUser = 0, seenItems } = queries;
  const blockedItems = [...(request.blockedItems?.keys() ?? [])].filter(
    (item) => request.blockedItems![item],
  );
  const testOffsets = test.rowOffsets.subarray(firstUser, firstUser + seenItems.rows + 1);
  const heldOut = test.indices.subarray(testOffsets[0], testOffsets.at(-1));
  const rowOffsets = job.copy(
    Uint32Array,
    testOffsets.map((offset) => offset - testOffsets[0]),
  );
  // The kernel reads column 0 for an item that the model lacks.
  const heldOutColumns = job.copy(
    Uint32Array,
    heldOut.map((item) => (item < model.items.length ? item : 0)),
  );
  const layerRanks = job.array(Int32Array, heldOut.length);
  const [ranks, heldOutScores] = [new Int32Array(heldOut.length), new Float32Array(heldOut.length)];

  /** Selects a layer's candidates, and ranks the held-out items in the same pass over its scores. */
  async function rankLayer({ scores, rows: layerRows }: ScoreLayer): Promise<TopK> {
    const candidates = createTopK(job, scores.rows, candidateCount);
    const overriddenRows = layerRows && new Set(layerRows);
    await forEachBatch(
      job,
      scores,
      request.includeSeen ? undefined : seenItems,
      async (job, batch, firstRow) => {
        const { data, stride, columns, rows } = batch;
        for (let row = 0; row < rows; row++) for (const item of blockedItems) data[row * stride + item] = NaN;
        await selectBatchTopK(job, candidates, batch, firstRow);
        const offsets = rowOffsets.subarray(firstRow);
        const workload = { count: rows, work: 4 * (offsets[rows] - offsets[0]) * columns };
        await job.run('rankEntries', workload, layerRanks, offsets, heldOutColumns, data, stride, columns);
        for (let row = 0; row < rows; row++) {
          if (overriddenRows?.has(firstRow + row) === false) continue;
          for (let entry = offsets[row]; entry < offsets[row + 1]; entry++) {
            heldOutScores[entry] = heldOut[entry] < columns ? getCell(batch, row, heldOut[entry]) : NaN;
            ranks[entry] = Number.isNaN(heldOutScores[entry]) ? -1 : layerRanks[entry];
          }
        }
      },
    );
    return candidates;
  }

  const layers = await pipeline.computeScoreLayers(job, queries);
  const candidates = await mergeLayerLists(layers, rankLayer);
  const retrieval = await pipeline.retrieveCandidates(job, queries, layers, candidates);
  const lists = await pipeline.createLists(job, queries, retrieval);

  function getRanks(row: number): Int32Array {
    const modelRanks = ranks.subarray(rowOffsets[row], rowOffsets[row + 1]);
    if (lists.indices === candidates.indices || getRowLength(test, firstUser + row) === 0) return modelRanks;
    const list = readList(lists, row);
    const candidateRanks = list.map(({ item }) => getListIndices(candidates, row).indexOf(item));
    return modelRanks.map((rank, index) => {
      const [item, score] = [heldOut[rowOffsets[row] + index], heldOutScores[rowOffsets[row] + index]];
      const listRank = list.findIndex((listed) => listed.item === item);
      if (listRank >= 0 || rank < 0) return listRank;
      // The later stages may change scores, so scores are compared only where neither rank is among the candidates'.
      const promoted = list.filter((listed, listRank) =>
        candidateRanks[listRank] >= 0
          ? candidateRanks[listRank] > rank
          : rank < candidateCount || listed.score < score || (listed.score === score && listed.item > item),
      );
      return rank + promoted.length;
    });
  }
  return { lists, getRanks };
}
