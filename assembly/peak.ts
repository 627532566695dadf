// For the benchmark alone: the most that 128-bit SIMD can do on this machine.

/** 48 floating-point operations a round, in twelve independent chains that touch no memory. */
export function arithmetic(rounds: u32, factor: f32): f32 {
  const k = f32x4.splat(factor);
  let m0 = k,
    m1 = f32x4.add(m0, k),
    m2 = f32x4.add(m1, k),
    m3 = f32x4.add(m2, k),
    m4 = f32x4.add(m3, k),
    m5 = f32x4.add(m4, k);
  let a0 = m5,
    a1 = m4,
    a2 = m3,
    a3 = m2,
    a4 = m1,
    a5 = m0;
  for (; rounds > 0; rounds--) {
    m0 = f32x4.mul(m0, k);
    m1 = f32x4.mul(m1, k);
    m2 = f32x4.mul(m2, k);
    m3 = f32x4.mul(m3, k);
    m4 = f32x4.mul(m4, k);
    m5 = f32x4.mul(m5, k);
    a0 = f32x4.add(a0, k);
    a1 = f32x4.add(a1, k);
    a2 = f32x4.add(a2, k);
    a3 = f32x4.add(a3, k);
    a4 = f32x4.add(a4, k);
    a5 = f32x4.add(a5, k);
  }
  const products = f32x4.add(f32x4.add(f32x4.add(m0, m1), f32x4.add(m2, m3)), f32x4.add(m4, m5));
  const sums = f32x4.add(f32x4.add(f32x4.add(a0, a1), f32x4.add(a2, a3)), f32x4.add(a4, a5));
  return f32x4.extract_lane(f32x4.add(products, sums), 0);
}

/** Reads `bytes` in order, `passes` times. */
export function reading(from: usize, bytes: usize, passes: u32): i32 {
  let s0 = i32x4.splat(0),
    s1 = s0,
    s2 = s0,
    s3 = s0;
  for (; passes > 0; passes--) {
    for (let at = from; at < from + bytes; at += 64) {
      s0 = i32x4.add(s0, v128.load(at));
      s1 = i32x4.add(s1, v128.load(at, 16));
      s2 = i32x4.add(s2, v128.load(at, 32));
      s3 = i32x4.add(s3, v128.load(at, 48));
    }
  }
  return i32x4.extract_lane(i32x4.add(i32x4.add(s0, s1), i32x4.add(s2, s3)), 0);
}
