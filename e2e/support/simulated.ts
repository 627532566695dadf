/** Seeded, simulated ratings in taste groups, as the text of a CSV file. */
export function simulated({ users = 120, items = 60, each = 12, seed = 1, user = 'u', item = 'i' } = {}) {
  const random = (below) => Math.floor(((seed = (seed * 48271) % 2147483647) / 2147483647) * below);
  const rows = ['user,item,rating'];
  for (let who = 0; who < users; who++) {
    const had = new Set([who % items]);
    while (had.size < each)
      had.add(random(5) ? (4 * random(random(items / 4) + 2) + (who % 4)) % items : random(items));
    for (const what of had)
      rows.push(`${user}${who},${item}${what},${1 + random(3) + (what % 4 === who % 4 ? 2 : 0)}`);
  }
  return rows.join('\n');
}

/** The same, as lines without their header. */
export const simulatedRows = (options) => simulated(options).split('\n').slice(1);

/** A titles file for `simulated`. */
export const titled = (noun, head = 'item,title') =>
  [head, ...Array.from({ length: 60 }, (_, item) => `i${item},${noun} ${item}`)].join('\n');
