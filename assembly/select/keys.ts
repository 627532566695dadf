// Choosing among distinct 64-bit keys in place. For lists of about a hundred this is quicker than `best.ts`.

/** Moves the keys above the middle one before it, without a branch, and returns its new address. */
function partition(first: usize, stop: usize): usize {
  const middle = first + (((stop - first) >> 4) << 3);
  const last = stop - 8;
  const pivot = load<u64>(middle);
  store<u64>(middle, load<u64>(last));
  let edge = first;
  for (let at = first; at < last; at += 8) {
    const key = load<u64>(at);
    store<u64>(at, load<u64>(edge));
    store<u64>(edge, key);
    edge += (<usize>(key > pivot)) << 3;
  }
  store<u64>(last, load<u64>(edge));
  store<u64>(edge, pivot);
  return edge;
}

/** Puts at `place` the key that belongs there in falling order, and the larger keys before it. */
export function selectKeys(first: usize, stop: usize, place: usize): void {
  for (let edge = partition(first, stop); edge != place; edge = partition(first, stop)) {
    if (edge < place) first = edge + 8;
    else stop = edge;
  }
}

/** Sorts the keys, largest first. */
export function sortKeys(first: usize, stop: usize): void {
  while (first + 8 < stop) {
    const edge = inline.always(partition(first, stop));
    sortKeys(first, edge);
    first = edge + 8;
  }
}
