// A race to equal accuracy: each side is timed at the fewest iterations that reach one bar, on one hold-out.
import { hash } from 'node:crypto';
import { cachedJson } from '../cache.ts';
import { percent } from '../format.ts';
import type { Host } from '../hosts/host.ts';
import type { PeerRun } from '../peers/process.ts';
import type { Result, Target } from '../result.ts';
import type { Context } from './row.ts';

export interface Metric {
  /** Whether a value is as good as what the peer gets from all its iterations. */
  reaches(value: number, full: number): boolean;
  describe(value: number): string;
}

export const NDCG: Metric = {
  reaches: (value, full) => value >= 0.99 * full,
  describe: (value) => `NDCG@20 ${percent(value)}`,
};

export const errorWithin = (name: string, tolerance: number): Metric => ({
  reaches: (value, full) => value <= (1 + tolerance) * full,
  describe: (value) => `${name} ${value.toFixed(4)}`,
});

/** One way to run the peer. Without `iterations`, it has no such setting. */
export interface Entrant {
  name: string;
  settings: object;
  /** The most that it gets. What the first entrant reaches in them sets the bar. */
  iterations?: number;
}

export interface Race {
  work: string;
  metric: Metric;
  target?: Target;
  /** The fastest of those that reach the bar is the peer. */
  entrants: Entrant[];
  runPeer(settings: object, iterations?: number): PeerRun | Promise<PeerRun>;
  run(host: Host, iterations: number, budgetMs?: number): Promise<PeerRun>;
}

const ITERATIONS = [1, 2, 3, 4, 5, 7, 10, 15, 20, 30, 50, 70, 100, 150, 200];
/** Slower than this and than the peer, covarec has lost, and gets no more iterations. */
const LOST_MS = 2000;

/** The bar, and the entrants that reach it with their fewest iterations. It rests on accuracy alone, so it is cached. */
async function qualify({ metric, entrants, runPeer }: Race): Promise<{ full: number; qualified: Entrant[] }> {
  const qualified = [];
  let full: number | undefined;
  for (const entrant of entrants) {
    const { accuracy } = await runPeer(entrant.settings, entrant.iterations);
    full ??= accuracy;
    if (!metric.reaches(accuracy, full)) continue;
    let [low, high] = [0, ITERATIONS.indexOf(entrant.iterations!)];
    while (low < high) {
      const middle = (low + high) >> 1;
      if (metric.reaches((await runPeer(entrant.settings, ITERATIONS[middle])).accuracy, full)) high = middle;
      else low = middle + 1;
    }
    qualified.push({ ...entrant, iterations: ITERATIONS[high] });
  }
  return { full: full!, qualified };
}

export async function* race(contest: Race, { size, hosts, peer }: Context): AsyncIterable<Result> {
  const { work, metric, target, entrants, run } = contest;
  // A run that the search made is not made again for its time.
  const made: Record<string, PeerRun> = {};
  const runPeer: Race['runPeer'] = async (...job) =>
    (made[JSON.stringify(job)] ??= await contest.runPeer(...job));
  const key = `race-${hash('md5', JSON.stringify([work, entrants])).slice(0, 8)}`;
  const { full, qualified } = await cachedJson(`${size}.${key}`, () => qualify({ ...contest, runPeer }));
  const theirs = await peer(key, async () => {
    const runs = [];
    for (const entrant of qualified)
      runs.push({ ...entrant, ...(await runPeer(entrant.settings, entrant.iterations)) });
    return runs.sort((a, b) => a.ms - b.ms)[0];
  });

  let needed = 0;
  for (needed of ITERATIONS) {
    const { ms, accuracy } = await run(hosts[0], needed, 0);
    if (metric.reaches(accuracy, full) || ms > Math.max(LOST_MS, theirs.ms)) break;
  }
  const describe = (accuracy: number, iterations?: number): string =>
    metric.describe(accuracy) + (iterations === undefined ? '' : ` in ${iterations}`);
  for (const host of hosts) {
    const ours = await run(host, needed);
    yield {
      work,
      where: host.label,
      value: ours.ms,
      unit: 'ms',
      accuracy: describe(ours.accuracy, needed),
      inaccurate: !metric.reaches(ours.accuracy, full),
      peer: { name: theirs.name, ms: theirs.ms, accuracy: describe(theirs.accuracy, theirs.iterations) },
      target: host.threaded ? target : undefined,
    };
  }
}
