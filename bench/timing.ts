/** peers/timing.py repeats by the same rule. */
const MOST_RUNS = 9;
const BUDGET_MS = 1500;

export function median(values: number[]): number {
  const sorted = values.toSorted((a, b) => a - b);
  return (sorted[(sorted.length - 1) >> 1] + sorted[sorted.length >> 1]) / 2;
}

/** Runs up to nine times, until the budget is spent. Where there are several runs, the first is a warm-up. */
export async function repeat<T>(run: () => Promise<T> | T, budgetMs = BUDGET_MS): Promise<T[]> {
  const start = performance.now();
  const runs: T[] = [];
  do runs.push(await run());
  while (runs.length < MOST_RUNS && performance.now() - start < budgetMs);
  return runs.length > 1 ? runs.slice(1) : runs;
}

export interface Timed<T> {
  ms: number;
  value: T;
}

export async function timeOnce<T>(call: () => Promise<T> | T): Promise<Timed<T>> {
  const start = performance.now();
  const value = await call();
  return { ms: performance.now() - start, value };
}

/** The median time of a call, and what it last returned. Earlier results are disposed of, off the clock. */
export async function time<T>(call: () => Promise<T> | T, budgetMs?: number): Promise<Timed<T>> {
  let last: T | undefined;
  const times = await repeat(async () => {
    await (last as { dispose?: () => Promise<void> } | undefined)?.dispose?.();
    const { ms, value } = await timeOnce(call);
    last = value;
    return ms;
  }, budgetMs);
  return { ms: median(times), value: last as T };
}
