/**
 * Best sellers with a bounded membership advantage. In a very small shop, part of each count is sampling noise from its few
 * customers. Empirical Bayes estimates that fraction, which is large where the counts vary no more than binomial ones.
 */
const CUTOFF = 10;
/** The bound on a list's expected recall for the shop's customers, less that for other users. */
const MAX_MEMBERSHIP_ADVANTAGE = 0.03;

/** Returns the `candidates` that stay, ascending, and their public counts. The lowest are tied or dropped as far as needed. */
export function protectBestSellers(
  raterCounts: Uint32Array,
  candidates: Uint32Array,
  userCount: number,
): { items: Uint32Array; raterCounts: Uint32Array } {
  if (candidates.length === 0) return { items: candidates, raterCounts: candidates };
  const counts = [...raterCounts].filter((count) => count > 0);
  const total = counts.reduce((sum, count) => sum + count);
  const mean = total / counts.length;
  const variance = counts.reduce((sum, count) => sum + (count - mean) ** 2, 0) / counts.length;
  const minVariance = variance * Math.max(0, 1 - 2 * Math.sqrt(2 / counts.length));
  const noiseFraction = Math.min(1, (mean * (1 - mean / userCount)) / minVariance || 0);

  const ranked = [...candidates].sort((a, b) => raterCounts[b] - raterCounts[a] || a - b);
  const sumAdvantage = (start: number, end?: number): number =>
    ranked
      .slice(start, end)
      .reduce((sum, item) => sum + (noiseFraction * (raterCounts[item] - mean)) / total, 0);
  /** The largest count up to `CUTOFF` whose advantage is within the bound, or −1. */
  const findMaxCount = (getAdvantage: (count: number) => number): number =>
    Array.from({ length: CUTOFF + 1 }).findLastIndex(
      (_, count) => getAdvantage(count) <= MAX_MEMBERSHIP_ADVANTAGE,
    );
  // The items after the first `count` are tied and listed by id, so each has the same chance of a remaining slot.
  const orderedCount = findMaxCount(
    (count) =>
      sumAdvantage(0, count) +
      sumAdvantage(count) * Math.min(1, (CUTOFF - count) / Math.max(1, ranked.length - count)),
  );
  if (orderedCount === CUTOFF)
    return { items: candidates, raterCounts: candidates.map((item) => raterCounts[item]) };

  const prefixLength = findMaxCount((count) => sumAdvantage(0, count));
  const retained = orderedCount < 0 ? ranked.slice(0, Math.max(1, prefixLength)) : ranked;
  const [ordered, minCount] = [
    new Set(ranked.slice(0, Math.max(0, orderedCount))),
    raterCounts[retained.at(-1)!],
  ];
  const items = Uint32Array.from(retained).sort();
  return { items, raterCounts: items.map((item) => (ordered.has(item) ? raterCounts[item] : minCount)) };
}
