/** The number of elements of the ascending `sorted` that are below `value`, by binary search. */
export function countBelow<T extends number | string>(sorted: ArrayLike<T>, value: T): number {
  let low = 0;
  for (let high = sorted.length; low < high;) {
    const middle = (low + high) >>> 1;
    if (sorted[middle] < value) low = middle + 1;
    else high = middle;
  }
  return low;
}
