// Eigenvalues of a symmetric float64 matrix, and its eigenvectors as the rows of `vectors` unless that is null.
// Both steps run serially over 0 to `size`.
import { addScaled64, dot64, f64At, F64s, Nullable } from '../vectors';

/**
 * Householder's reduction to the tridiagonal (`diagonal`, `beside`). It destroys the matrix, and applies each
 * reflection to `vectors`, which starts as the identity. Scratch: 8 × size bytes.
 */
export function tridiagonalize(
  start: usize,
  end: usize,
  scratch: usize,
  diagonal: F64s,
  beside: F64s,
  vectors: Nullable<F64s>,
  matrix: F64s,
  stride: usize,
  size: usize,
): void {
  const rowBytes = stride << 3;
  for (let k = start; k < end; k++) {
    const length = size - k - 1;
    const v = matrix + k * rowBytes + ((k + 1) << 3);
    const norm = sqrt(dot64(v, v, length));
    store<f64>(diagonal + (k << 3), load<f64>(v - 8));
    store<f64>(beside + (k << 3), 0);
    if (norm < 1e-100) continue;

    // H = I − βvvᵀ sends the rest of row k to its first element.
    const image = -copysign(norm, load<f64>(v));
    store<f64>(beside + (k << 3), image);
    store<f64>(v, load<f64>(v) - image);
    const beta = -1 / (image * load<f64>(v));

    // HAH = A − vwᵀ − wvᵀ, with p = βAv and w = p − ½β(p·v)v.
    for (let i: usize = 0; i < length; i++)
      store<f64>(scratch + (i << 3), beta * dot64(v + (i + 1) * rowBytes, v, length));
    addScaled64(scratch, -0.5 * beta * dot64(scratch, v, length), v, length);
    for (let i: usize = 0; i < length; i++) {
      addScaled64(v + (i + 1) * rowBytes, -f64At(v, i), scratch, length);
      addScaled64(v + (i + 1) * rowBytes, -f64At(scratch, i), v, length);
    }
    if (!vectors) continue;

    const below = vectors + (k + 1) * rowBytes;
    memory.fill(scratch, 0, size << 3);
    for (let i: usize = 0; i < length; i++) addScaled64(scratch, f64At(v, i), below + i * rowBytes, size);
    for (let i: usize = 0; i < length; i++)
      addScaled64(below + i * rowBytes, -beta * f64At(v, i), scratch, size);
  }
}

function rotate(upper: usize, rowBytes: usize, cosine: f64, sine: f64): void {
  const c = f64x2.splat(cosine),
    s = f64x2.splat(sine);
  for (let at = upper; at < upper + rowBytes; at += 16) {
    const x = v128.load(at),
      y = v128.load(at + rowBytes);
    v128.store(at, f64x2.sub(f64x2.mul(c, x), f64x2.mul(s, y)));
    v128.store(at + rowBytes, f64x2.add(f64x2.mul(s, x), f64x2.mul(c, y)));
  }
}

/** One QL step with Wilkinson's shift on the block from `first` to `last`: chases a bulge up the tridiagonal. */
function chase(
  diagonal: usize,
  beside: usize,
  vectors: usize,
  rowBytes: usize,
  first: usize,
  last: usize,
): void {
  const link = f64At(beside, first);
  const half = (f64At(diagonal, first + 1) - f64At(diagonal, first)) / (2 * link);
  const shift = f64At(diagonal, first) - link / (half + copysign(sqrt(half * half + 1), half));
  let lead = f64At(diagonal, last) - shift;
  let cosine: f64 = 1,
    sine: f64 = 1,
    moved: f64 = 0;
  for (let i = last; i-- > first;) {
    const bulge = sine * f64At(beside, i);
    const kept = cosine * f64At(beside, i);
    const radius = sqrt(bulge * bulge + lead * lead);
    store<f64>(beside + ((i + 1) << 3), radius);
    sine = radius > 0 ? bulge / radius : 0;
    cosine = radius > 0 ? lead / radius : 1;
    const lower = f64At(diagonal, i + 1) - moved;
    const mixed = (f64At(diagonal, i) - lower) * sine + 2 * cosine * kept;
    moved = sine * mixed;
    store<f64>(diagonal + ((i + 1) << 3), lower + moved);
    lead = cosine * mixed - kept;
    if (vectors) rotate(vectors + i * rowBytes, rowBytes, cosine, sine);
  }
  store<f64>(diagonal + (first << 3), f64At(diagonal, first) - moved);
  store<f64>(beside + (first << 3), lead);
  store<f64>(beside + (last << 3), 0);
}

/** Implicit QL. Leaves the eigenvalues in `diagonal`, in no order. Links up to `negligible` count as zero. */
export function diagonalize(
  start: usize,
  end: usize,
  _scratch: usize,
  diagonal: F64s,
  beside: F64s,
  vectors: Nullable<F64s>,
  stride: usize,
  size: usize,
  negligible: f64,
): void {
  for (let first = start; first < end; first++) {
    for (let steps = 0; steps < 60; steps++) {
      let last = first;
      while (last + 1 < size && abs(f64At(beside, last)) > negligible) last++;
      if (last == first) break;
      chase(diagonal, beside, vectors, stride << 3, first, last);
    }
  }
}
