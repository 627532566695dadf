/** Gives back the earlier object for as long as the new one means the same, so that no task runs again for it. */
export function stable<T>(): (value: T) => T {
  let last: T;
  return (value) => (JSON.stringify(value) === JSON.stringify(last) ? last : (last = value));
}
