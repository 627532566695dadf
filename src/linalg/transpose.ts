import type { Job } from '../runtime/job.ts';
import { countEntries, createUniformOffsets, type Sparse } from './matrix.ts';

/** The first row of each of `chunks` runs of rows with about as many entries, then the row count. */
function splitRowsEvenly(job: Job, { rows, rowOffsets }: Sparse, chunks: number): Uint32Array {
  const edges = job.array(Uint32Array, chunks + 1).fill(rows, 1);
  const chunkEntries = (rowOffsets[rows] - rowOffsets[0]) / chunks;
  for (let row = 0, chunk = 1; row < rows && chunk < chunks; row++) {
    if (rowOffsets[row] - rowOffsets[0] >= chunk * chunkEntries) edges[chunk++] = row;
  }
  return edges;
}

/** The transpose, with its rows sorted even if the matrix's are not, and with values if it has them. */
export function transpose(job: Job, matrix: Sparse): Promise<Sparse> {
  return job.withChildScope(async (job) => {
    const { columns, rowOffsets, indices, values } = matrix;
    const entries = countEntries(matrix);
    // Each chunk needs a counter per column, which must not outweigh the matrix.
    const preferredChunks = Math.max(Math.min(8, entries / 5e4), entries / 5e5);
    const chunks = Math.max(1, Math.floor(Math.min(preferredChunks, (2 * entries) / (columns + 1))));
    const edges = splitRowsEvenly(job, matrix, chunks);
    const out: Sparse = {
      rows: columns,
      columns: matrix.rows,
      rowOffsets: job.array(Uint32Array, columns + 1),
      indices: job.array(Uint32Array, entries),
      values: values && job.array(Float32Array, entries),
    };
    const cursors = job.array(Uint32Array, chunks * columns);
    const workload = { count: chunks, work: 100 * entries };
    await job.run('countColumns', workload, cursors, columns, edges, rowOffsets, indices);
    const offsetWorkload = { count: columns, work: 30 * cursors.length, serial: true };
    await job.run('placeColumns', offsetWorkload, out.rowOffsets, cursors, columns, chunks);
    await job.run(
      'scatterColumns',
      workload,
      ...[out.indices, out.values, cursors, columns],
      ...[edges, rowOffsets, indices, values],
    );
    return out;
  });
}

/** The transpose of `rows` lists of one length, in which an unused slot holds the number of `columns`. */
export function transposeLists(
  job: Job,
  rows: number,
  columns: number,
  indices: Uint32Array,
  values: Float32Array,
): Promise<Sparse> {
  return job.withChildScope(async (job) => {
    const rowOffsets = createUniformOffsets(job, rows, indices.length / Math.max(1, rows));
    // The unused slots form one more row, which is cut off.
    const padded = await transpose(job, { rows, columns: columns + 1, rowOffsets, indices, values });
    const entries = padded.rowOffsets[columns];
    return {
      rows: columns,
      columns: rows,
      rowOffsets: padded.rowOffsets.subarray(0, columns + 1),
      indices: padded.indices.subarray(0, entries),
      values: padded.values?.subarray(0, entries),
    };
  });
}
