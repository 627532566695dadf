import type { Sparse } from './matrix.ts';
import type { Scope } from '../runtime/scope.ts';

/** A sparse matrix that grows row by row. Values for one column are summed; rows are not sorted. */
export class SparseBuilder {
  /** The number of entries so far. */
  size = 0;
  private readonly rowOffsets = [0];
  private indices = new Uint32Array(16);
  private values = new Float32Array(16);
  /** For each column, one past the offset of its latest entry. */
  private readonly latest: Uint32Array;

  constructor(private readonly columns: number) {
    this.latest = new Uint32Array(columns);
  }

  add(column: number, value: number): void {
    const { indices, values, latest, rowOffsets } = this;
    if (latest[column] > rowOffsets[rowOffsets.length - 1]) {
      values[latest[column] - 1] += value;
      return;
    }
    if (this.size === indices.length) {
      (this.indices = new Uint32Array(2 * this.size)).set(indices);
      (this.values = new Float32Array(2 * this.size)).set(values);
    }
    this.indices[this.size] = column;
    this.values[this.size] = value;
    latest[column] = ++this.size;
  }

  endRow(): void {
    this.rowOffsets.push(this.size);
  }

  build(scope: Scope): Sparse {
    return {
      rows: this.rowOffsets.length - 1,
      columns: this.columns,
      rowOffsets: scope.copy(Uint32Array, this.rowOffsets),
      indices: scope.copy(Uint32Array, this.indices.subarray(0, this.size)),
      values: scope.copy(Float32Array, this.values.subarray(0, this.size)),
    };
  }
}

/** The matrix of what `fill` adds to each row. */
export function buildSparse(
  scope: Scope,
  rows: number,
  columns: number,
  fill: (row: number, add: SparseBuilder['add']) => void,
): Sparse {
  const builder = new SparseBuilder(columns);
  const add = builder.add.bind(builder);
  for (let row = 0; row < rows; row++) {
    fill(row, add);
    builder.endRow();
  }
  return builder.build(scope);
}
