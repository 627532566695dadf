// A sparse transpose as a counting sort. Chunk c is the rows from edges[c] up to edges[c + 1], and has its own row
// of `columns` counters in `cursors`.
import { F32s, Nullable, u32At, U32s } from '../vectors';

/** Counts each chunk's entries by column. `cursors` starts as zeros. */
export function countColumns(
  start: usize,
  end: usize,
  _scratch: usize,
  cursors: U32s,
  columns: usize,
  edges: U32s,
  starts: U32s,
  indices: U32s,
): void {
  for (let chunk = start; chunk < end; chunk++) {
    const counters = cursors + ((chunk * columns) << 2);
    const stop = u32At(starts, u32At(edges, chunk + 1));
    for (let entry = u32At(starts, u32At(edges, chunk)); entry < stop; entry++) {
      const counter = counters + (u32At(indices, entry) << 2);
      store<u32>(counter, load<u32>(counter) + 1);
    }
  }
}

/** Turns the counts into each chunk's first position in each column, and fills `outStarts`. Serial, over columns. */
export function placeColumns(
  start: usize,
  end: usize,
  _scratch: usize,
  outStarts: U32s,
  cursors: U32s,
  columns: usize,
  chunks: usize,
): void {
  let position = load<u32>(outStarts + (start << 2));
  for (let column = start; column < end; column++) {
    for (let chunk: usize = 0; chunk < chunks; chunk++) {
      const cursor = cursors + ((chunk * columns + column) << 2);
      const count = load<u32>(cursor);
      store<u32>(cursor, position);
      position += count;
    }
    store<u32>(outStarts + ((column + 1) << 2), position);
  }
}

/** Writes each entry's row, and its value unless `values` is null, at its column's cursor. */
export function scatterColumns(
  start: usize,
  end: usize,
  _scratch: usize,
  outIndices: U32s,
  outValues: Nullable<F32s>,
  cursors: U32s,
  columns: usize,
  edges: U32s,
  starts: U32s,
  indices: U32s,
  values: Nullable<F32s>,
): void {
  for (let chunk = start; chunk < end; chunk++) {
    const own = cursors + ((chunk * columns) << 2);
    for (let row = u32At(edges, chunk), lastRow = u32At(edges, chunk + 1); row < lastRow; row++) {
      for (let entry = u32At(starts, row), stop = u32At(starts, row + 1); entry < stop; entry++) {
        const cursor = own + (u32At(indices, entry) << 2);
        const position = load<u32>(cursor);
        store<u32>(cursor, position + 1);
        store<u32>(outIndices + (position << 2), <u32>row);
        if (values) store<u32>(outValues + (position << 2), <u32>u32At(values, entry));
      }
    }
  }
}
