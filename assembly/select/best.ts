// The best `count` (score, index) pairs seen so far: the higher score wins, then the lower index. A pair is one key,
// whose bits order alike as an integer and as a float64. Keys start as zeros, which lose to every pair.
// Few pairs are kept sorted, best first, by an insertion without branches. More are kept as a min-heap.

const MOST_SORTED: usize = 96;
const INDEX_BITS: u64 = 29;
const INDEX_MASK: u32 = (1 << 29) - 1;
/** Makes every key a normal, positive float64. */
const MARKER: u64 = (<u64>1) << 61;

/** The keys, and room for the rest of a vector or for the heap's guard. */
export function bestBytes(count: usize): usize {
  return ((count + 2) & ~1) << 3;
}

export function resetBest(best: usize, count: usize): void {
  for (let at: usize = 0; at < bestBytes(count); at += 16) v128.store(best + at, i64x2.splat(0));
  if (count > MOST_SORTED) store<u64>(best + (count << 3), u64.MAX_VALUE);
}

function scoreOf(key: u64): f32 {
  const bits = <i32>(key >> INDEX_BITS);
  return reinterpret<f32>(bits ^ ((~bits >> 31) | i32.MIN_VALUE));
}

/** The score that a new pair must reach. */
export function thresholdOf(best: usize, count: usize): f32 {
  const key = load<u64>(count > MOST_SORTED ? best : best + ((count - 1) << 3));
  return select<f32>(inline.always(scoreOf(key)), -Infinity, key != 0);
}

/** Each place takes the middle one of its own key, the key before it and the new key. */
function insertSorted(best: usize, count: usize, key: u64): void {
  const added = i64x2.splat(key);
  let before = added;
  for (let at = best, stop = best + (count << 3); at < stop; at += 16) {
    const own = v128.load(at);
    v128.store(at, f64x2.pmax(own, f64x2.pmin(added, f64x2.shuffle(before, own, 1, 2))));
    before = own;
  }
}

/** Drops the heap's worst key for a better one. */
function replaceWorst(heap: usize, count: usize, key: u64): void {
  let slot: usize = 0;
  for (let child: usize = 1; child < count; child = 2 * slot + 1) {
    const left = load<u64>(heap + (child << 3)),
      right = load<u64>(heap + (child << 3), 8);
    const worse = select(right, left, right < left);
    if (key <= worse) break;
    store<u64>(heap + (slot << 3), worse);
    slot = child + <usize>(right < left);
  }
  store<u64>(heap + (slot << 3), key);
}

/** Keeps the pair if it is among the best. */
export function offer(best: usize, count: usize, score: f32, index: usize): void {
  // Adding 0 makes −0 tie with 0.
  const bits = reinterpret<i32>(score + 0);
  const ordered = <u32>(bits ^ ((bits >> 31) | i32.MIN_VALUE));
  const key = MARKER | ((<u64>ordered) << INDEX_BITS) | (<u64>((<u32>~index) & INDEX_MASK));
  if (count <= MOST_SORTED) inline.always(insertSorted(best, count, key));
  else if (key > load<u64>(best)) replaceWorst(best, count, key);
}

/** Writes the pairs, best first. Places that nothing filled get index −1 and score 0. */
export function drainBest(indices: usize, scores: usize, best: usize, count: usize): void {
  for (let place = count; place-- > 0;) {
    let key = load<u64>(best + (place << 3));
    if (count > MOST_SORTED) {
      const last = key;
      key = load<u64>(best);
      store<u64>(best + (place << 3), u64.MAX_VALUE);
      replaceWorst(best, place, last);
    }
    store<i32>(indices + (place << 2), key ? <i32>(~(<u32>key) & INDEX_MASK) : -1);
    store<f32>(scores + (place << 2), key ? inline.always(scoreOf(key)) : 0);
  }
}
