// Rows of the lower triangle of G = Xᵀ diag(weights) X, for a sparse X that is given by column and by row. Null values
// are ones. A `triangle` holds the first rows, one after the other, without the diagonal.
import { f32At, F32s, Nullable, u32At, U32s } from '../vectors';
import { rowAtCost } from './balance';

export function triangleRow(triangle: usize, row: usize): usize {
  return triangle + ((row * (row - 1)) << 1);
}

/** line += G[i][0 … i − 1]. With `erase`, zeroes the cells that this would touch. Inline it with a constant `erase`. */
function addGramRow(
  line: usize,
  i: usize,
  columnStarts: usize,
  columnIndices: usize,
  columnValues: usize,
  starts: usize,
  indices: usize,
  values: usize,
  weights: usize,
  erase: bool,
): void {
  for (let entry = u32At(columnStarts, i), stop = u32At(columnStarts, i + 1); entry < stop; entry++) {
    const row = u32At(columnIndices, entry);
    const weight = values ? f32At(weights, row) * f32At(columnValues, entry) : f32At(weights, row);
    // The row is sorted and holds i, which ends each loop.
    let next = indices + (u32At(starts, row) << 2);
    let other = <usize>load<u32>(next);
    if (erase) for (; other != i; other = <usize>load<u32>((next += 4))) store<f32>(line + (other << 2), 0);
    else if (values) {
      for (; other != i; other = <usize>load<u32>((next += 4)))
        store<f32>(line + (other << 2), f32At(line, other) + weight * load<f32>(next - indices + values));
    } else {
      for (; other != i; other = <usize>load<u32>((next += 4)))
        store<f32>(line + (other << 2), f32At(line, other) + weight);
    }
  }
}

/** Fills the `size` rows of `triangle`, which starts as zeros. The range is over cost (see `rowAtCost`). */
export function gramTriangle(
  start: usize,
  end: usize,
  _scratch: usize,
  triangle: F32s,
  size: usize,
  columnStarts: U32s,
  columnIndices: U32s,
  columnValues: Nullable<F32s>,
  starts: U32s,
  indices: U32s,
  values: Nullable<F32s>,
  weights: F32s,
): void {
  const stop = rowAtCost(columnStarts, size, 1, end);
  for (let i = rowAtCost(columnStarts, size, 1, start); i < stop; i++) {
    const line = triangleRow(triangle, i);
    inline.always(
      addGramRow(line, i, columnStarts, columnIndices, columnValues, starts, indices, values, weights, false),
    );
  }
}

/** Where row p of a block of `count` neighbors would begin if it held its first p + 1 cells too. */
export function blockRow(blocks: usize, block: usize, count: usize, p: usize): usize {
  return blocks + ((block * count * (count - 1) + p * (2 * count - p - 3) - 2) << 1);
}

/**
 * Writes G[S,S] above its diagonal, row after row, for each list S of `neighbors`: `sizes` columns in falling order,
 * in `count` places. Each row of G is made once, or taken from the first `kept` in `triangle`, and handed to all the
 * lists that hold it: `useStarts`, `useLists` and `usePlaces` are the lists' transpose. The range is over its cost (see
 * `rowAtCost`). Scratch: 4 × columns bytes.
 */
export function gramBlocks(
  start: usize,
  end: usize,
  scratch: usize,
  blocks: F32s,
  neighbors: U32s,
  sizes: U32s,
  count: usize,
  useStarts: U32s,
  useLists: U32s,
  usePlaces: Nullable<F32s>,
  triangle: F32s,
  kept: usize,
  columns: usize,
  columnStarts: U32s,
  columnIndices: U32s,
  columnValues: Nullable<F32s>,
  starts: U32s,
  indices: U32s,
  values: Nullable<F32s>,
  weights: F32s,
): void {
  const stop = rowAtCost(useStarts, columns, 1, end);
  for (let i = rowAtCost(useStarts, columns, 1, start); i < stop; i++) {
    const lastUse = u32At(useStarts, i + 1);
    if (u32At(useStarts, i) == lastUse) continue;
    const line = i < kept ? triangleRow(triangle, i) : scratch;
    if (i >= kept)
      inline.always(
        addGramRow(
          line,
          i,
          columnStarts,
          columnIndices,
          columnValues,
          starts,
          indices,
          values,
          weights,
          false,
        ),
      );

    for (let use = u32At(useStarts, i); use < lastUse; use++) {
      const list = u32At(useLists, use);
      const place = <usize>f32At(usePlaces, use);
      const own = neighbors + ((list * count) << 2);
      const out = inline.always(blockRow(blocks, list, count, place));
      for (let at = (place + 1) << 2, last = u32At(sizes, list) << 2; at < last; at += 4)
        store<u32>(out + at, load<u32>(line + ((<usize>load<u32>(own + at)) << 2)));
    }

    if (i < kept) continue;
    // Filling is quicker than a second walk, unless the line is long and the column short.
    if (i < 512 * (u32At(columnStarts, i + 1) - u32At(columnStarts, i))) memory.fill(line, 0, i << 2);
    else
      inline.always(addGramRow(line, i, columnStarts, columnIndices, 0, starts, indices, 0, weights, true));
  }
}
