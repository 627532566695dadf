/** The k-core of the bipartite graph of rows and items. */
import { getRowLength, type Sparse } from '../linalg/matrix.ts';
import type { Job } from '../runtime/job.ts';
import type { RatingMatrix } from './dataset.ts';
import { forEachRow } from './events/select.ts';

/** The users or the items, while they are peeled. */
interface Side {
  adjacency: Sparse;
  minDegree: number;
  /** The number of each vertex's neighbors whose removal has not been processed. */
  degrees: Uint32Array;
  /** The vertices that are below `minDegree` and whose neighbors have not been updated. */
  pending: number[];
}

function createSide(adjacency: Sparse, minDegree: number): Side {
  const degrees = new Uint32Array(adjacency.rows).map((_, vertex) => getRowLength(adjacency, vertex));
  const pending = [...degrees.keys()].filter((vertex) => degrees[vertex] < minDegree);
  return { adjacency, minDegree, degrees, pending };
}

/** Removes the pending vertices of `side`. A vertex of `other` is queued once, as it falls below its minimum. */
function peelSide(job: Job, side: Side, other: Side): Promise<void> {
  const [{ rowOffsets, indices }, vertices] = [side.adjacency, side.pending];
  side.pending = [];
  return forEachRow(job, vertices.length, (index) => {
    for (let entry = rowOffsets[vertices[index]]; entry < rowOffsets[vertices[index] + 1]; entry++)
      if (other.degrees[indices[entry]]-- === other.minDegree) other.pending.push(indices[entry]);
  });
}

/**
 * A 1 for each entry of the largest submatrix with `minRowEntries` entries in every row and `minItemEntries` in every
 * column. Each vertex is removed at most once, so the time is linear in the entries.
 */
export async function maskKCore(
  job: Job,
  { byUser, byItem }: RatingMatrix,
  minRowEntries: number,
  minItemEntries: number,
): Promise<Uint8Array> {
  const [rows, items] = [createSide(byUser, minRowEntries), createSide(byItem, minItemEntries)];
  while (rows.pending.length + items.pending.length > 0) {
    await peelSide(job, rows, items);
    await peelSide(job, items, rows);
  }
  const { rowOffsets, indices } = byUser;
  const mask = job.array(Uint8Array, indices.length);
  await forEachRow(job, byUser.rows, (row) => {
    if (rows.degrees[row] < minRowEntries) return;
    for (let entry = rowOffsets[row]; entry < rowOffsets[row + 1]; entry++)
      mask[entry] = Number(items.degrees[indices[entry]] >= minItemEntries);
  });
  return mask;
}
