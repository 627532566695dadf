// Steps on four rows at once, which share the loads of the fifth vector. The main loops take a cache line at a time.

/** v · a, v · b, v · c and v · d. */
export function fourDots(v: usize, a: usize, b: usize, c: usize, d: usize, bytes: usize): v128 {
  let sa = f32x4.splat(0),
    sb = sa,
    sc = sa,
    sd = sa;
  const stop = v + bytes;
  for (; v + 64 <= stop; v += 64, a += 64, b += 64, c += 64, d += 64) {
    const v0 = v128.load(v),
      v1 = v128.load(v, 16),
      v2 = v128.load(v, 32),
      v3 = v128.load(v, 48);
    sa = f32x4.add(sa, inline.always(lineProducts(a, v0, v1, v2, v3)));
    sb = f32x4.add(sb, inline.always(lineProducts(b, v0, v1, v2, v3)));
    sc = f32x4.add(sc, inline.always(lineProducts(c, v0, v1, v2, v3)));
    sd = f32x4.add(sd, inline.always(lineProducts(d, v0, v1, v2, v3)));
  }
  for (let at: usize = 0; v + at < stop; at += 16) {
    const part = v128.load(v + at);
    sa = f32x4.add(sa, f32x4.mul(part, v128.load(a + at)));
    sb = f32x4.add(sb, f32x4.mul(part, v128.load(b + at)));
    sc = f32x4.add(sc, f32x4.mul(part, v128.load(c + at)));
    sd = f32x4.add(sd, f32x4.mul(part, v128.load(d + at)));
  }
  const ab = f32x4.add(f32x4.shuffle(sa, sb, 0, 4, 1, 5), f32x4.shuffle(sa, sb, 2, 6, 3, 7));
  const cd = f32x4.add(f32x4.shuffle(sc, sd, 0, 4, 1, 5), f32x4.shuffle(sc, sd, 2, 6, 3, 7));
  return f32x4.add(f32x4.shuffle(ab, cd, 0, 1, 4, 5), f32x4.shuffle(ab, cd, 2, 3, 6, 7));
}

/** Sixteen products, summed into four lanes. */
function lineProducts(y: usize, v0: v128, v1: v128, v2: v128, v3: v128): v128 {
  return f32x4.add(
    f32x4.add(f32x4.mul(v0, v128.load(y)), f32x4.mul(v1, v128.load(y, 16))),
    f32x4.add(f32x4.mul(v2, v128.load(y, 32)), f32x4.mul(v3, v128.load(y, 48))),
  );
}

/** The sum of four products. */
function mix(p: v128, a: v128, q: v128, b: v128, r: v128, c: v128, s: v128, d: v128): v128 {
  return f32x4.add(f32x4.add(f32x4.mul(p, a), f32x4.mul(q, b)), f32x4.add(f32x4.mul(r, c), f32x4.mul(s, d)));
}

/** out += p a + q b + r c + s d, where p, q, r and s are the lanes of `factors`. */
export function addFour(
  out: usize,
  factors: v128,
  a: usize,
  b: usize,
  c: usize,
  d: usize,
  bytes: usize,
): void {
  const p = f32x4.shuffle(factors, factors, 0, 0, 0, 0),
    q = f32x4.shuffle(factors, factors, 1, 1, 1, 1),
    r = f32x4.shuffle(factors, factors, 2, 2, 2, 2),
    s = f32x4.shuffle(factors, factors, 3, 3, 3, 3);
  const stop = out + bytes;
  for (; out + 64 <= stop; out += 64, a += 64, b += 64, c += 64, d += 64) {
    let sum = inline.always(
      mix(p, v128.load(a, 0), q, v128.load(b, 0), r, v128.load(c, 0), s, v128.load(d, 0)),
    );
    v128.store(out, f32x4.add(v128.load(out, 0), sum), 0);
    sum = inline.always(
      mix(p, v128.load(a, 16), q, v128.load(b, 16), r, v128.load(c, 16), s, v128.load(d, 16)),
    );
    v128.store(out, f32x4.add(v128.load(out, 16), sum), 16);
    sum = inline.always(
      mix(p, v128.load(a, 32), q, v128.load(b, 32), r, v128.load(c, 32), s, v128.load(d, 32)),
    );
    v128.store(out, f32x4.add(v128.load(out, 32), sum), 32);
    sum = inline.always(
      mix(p, v128.load(a, 48), q, v128.load(b, 48), r, v128.load(c, 48), s, v128.load(d, 48)),
    );
    v128.store(out, f32x4.add(v128.load(out, 48), sum), 48);
  }
  for (; out < stop; out += 16, a += 16, b += 16, c += 16, d += 16) {
    const sum = inline.always(mix(p, v128.load(a), q, v128.load(b), r, v128.load(c), s, v128.load(d)));
    v128.store(out, f32x4.add(v128.load(out), sum));
  }
}
