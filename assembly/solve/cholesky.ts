// A = UᵀU in float64, in place. Only the upper triangle is read, and the stride is a multiple of 4.
import { addScaled64, dot64, f64At, F64s, Nullable } from '../vectors';

/** row −= Σ over the rows j above it of U[j][k] U[j], on 4 columns, or 8 if `wide`. */
function eliminate(matrix: usize, rowBytes: usize, k: usize, column: usize, wide: bool): void {
  const target = matrix + k * rowBytes + (column << 3);
  let s0 = v128.load(target),
    s1 = v128.load(target, 16);
  let s2 = wide ? v128.load(target, 32) : s0,
    s3 = wide ? v128.load(target, 48) : s0;
  let pivot = matrix + (k << 3);
  for (let above = matrix + (column << 3); above != target; above += rowBytes, pivot += rowBytes) {
    const factor = v128.load64_splat(pivot);
    s0 = f64x2.sub(s0, f64x2.mul(factor, v128.load(above)));
    s1 = f64x2.sub(s1, f64x2.mul(factor, v128.load(above, 16)));
    if (wide) s2 = f64x2.sub(s2, f64x2.mul(factor, v128.load(above, 32)));
    if (wide) s3 = f64x2.sub(s3, f64x2.mul(factor, v128.load(above, 48)));
  }
  v128.store(target, s0);
  v128.store(target, s1, 16);
  if (wide) v128.store(target, s2, 32);
  if (wide) v128.store(target, s3, 48);
}

/**
 * Rows `start` to `end` of U, given those above. A pivot is raised to `floor`, which is sound for floor × I + a Gram
 * matrix. A row whose pivot is not above its entry in `limits` (0 if null) depends on earlier ones and becomes zero.
 */
export function cholesky(
  start: usize,
  end: usize,
  _scratch: usize,
  matrix: F64s,
  stride: usize,
  floor: f64,
  limits: Nullable<F64s>,
): void {
  for (let k = start; k < end; k++) {
    let column = k & ~3;
    for (; column + 8 <= stride; column += 8) inline.always(eliminate(matrix, stride << 3, k, column, true));
    if (column < stride) inline.always(eliminate(matrix, stride << 3, k, column, false));
    const row = matrix + ((k * stride) << 3);
    const found = f64At(row, k);
    const pivot = found > floor ? found : floor;
    const root = pivot > (limits ? f64At(limits, k) : 0) ? sqrt(pivot) : 0;
    const scale = f64x2.splat(root > 0 ? 1 / root : 0);
    for (let at = (k & ~3) << 3; at < stride << 3; at += 16)
      v128.store(row + at, f64x2.mul(scale, v128.load(row + at)));
    store<f64>(row + (k << 3), root);
  }
}

/** x ← U⁻ᵀx and then, if `back`, x ← U⁻¹x, which together solve A. Dependent rows give 0. */
export function substitute(x: usize, factor: usize, stride: usize, size: usize, back: bool): void {
  const diagonalBytes = (stride + 1) << 3;
  for (let k: usize = 0; k < size; k++) {
    const pivot = factor + k * diagonalBytes;
    const value = load<f64>(pivot) > 0 ? f64At(x, k) * (1 / load<f64>(pivot)) : 0;
    store<f64>(x + (k << 3), value);
    inline.always(addScaled64(x + ((k + 1) << 3), -value, pivot + 8, size - k - 1));
  }
  if (!back) return;
  for (let k = size; k-- > 0;) {
    const pivot = factor + k * diagonalBytes;
    const rest = f64At(x, k) - inline.always(dot64(pivot + 8, x + ((k + 1) << 3), size - k - 1));
    store<f64>(x + (k << 3), load<f64>(pivot) > 0 ? rest * (1 / load<f64>(pivot)) : 0);
  }
}

/** `substitute`, on each float64 row of `x`, which has the factor's stride. */
export function substituteRows(
  start: usize,
  end: usize,
  _scratch: usize,
  x: F64s,
  factor: F64s,
  stride: usize,
  size: usize,
  back: bool,
): void {
  for (let row = start; row < end; row++) substitute(x + ((row * stride) << 3), factor, stride, size, back);
}
