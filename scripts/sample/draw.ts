/** Draws without replacement, each with odds in proportion to its weight. */
export function drawWith(random: () => number) {
  return <T>(from: readonly T[], count: number, weight: (choice: T) => number): T[] =>
    from
      .map((choice) => ({ choice, wait: -Math.log(1 - random()) / weight(choice) }))
      .filter(({ wait }) => wait < Infinity)
      .sort((a, b) => a.wait - b.wait)
      .slice(0, count)
      .map(({ choice }) => choice);
}
