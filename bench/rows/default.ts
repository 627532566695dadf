// What users wait for: from a file to everyone's lists with no options, against `implicit`.
import { cachedJson } from '../cache.ts';
import { type Log, logOf } from '../data/logs.ts';
import { amount, labelOf } from '../format.ts';
import { judged } from '../peers/judge.ts';
import { implicit } from '../peers/process.ts';
import type { Line, Result, Target } from '../result.ts';
import type { Journey } from '../tasks/ranking.ts';
import { NDCG } from './race.ts';
import type { Row } from './row.ts';

/** Its other settings are as installed. One such fit is the unit of the targets. */
const UNTUNED = { factors: 64, iterations: 15 };
/** The search for the peer's settings, or a second host, would take minutes on these. */
const LARGE = ['10M', '100M'];

const trainingTarget = (size: string): Target =>
  size === 'gowalla' ? { must: 1 / 4, goal: 1 } : { must: 1 / 3, goal: 2 };

const runPeer = (log: Log, settings: object): Promise<Journey> =>
  judged(log, (job) => implicit<Omit<Journey, 'accuracy'>>('als', { ...job, settings, whole: true }));

const total = ({ readMs, ms, listsMs }: Journey): number => readMs + ms + listsMs;

function lineOf(size: string, tool: string, run: Journey): Line {
  const times = [run.readMs, run.ms, run.listsMs, total(run), run.saveMs].map((ms) => ms && amount(ms, 'ms'));
  return {
    table: 'default',
    cells: [labelOf(size), tool, ...times.map((time) => time || ''), (100 * run.accuracy).toFixed(1)],
  };
}

export const byDefault: Row = {
  sizes: ['beauty', 'gowalla', 'retail', '1M-12K', '10M'],
  async *measure({ size, hosts, peer }) {
    const log = logOf(size);
    const untuned = await peer('implicit', () => runPeer(log, UNTUNED));
    const isLarge = LARGE.includes(size);
    const search = isLarge
      ? undefined
      : await cachedJson(`${size}.implicit-tuned`, () =>
          implicit<{ settings: object; fits: number }>('tune', { train: log.train }),
        );
    const tuned = search && (await peer('implicit-tuned', () => runPeer(log, search.settings)));

    for (const host of hosts.filter(({ threaded }) => threaded).slice(0, isLarge ? 1 : undefined)) {
      const ours = await host.run('journey', log);
      const result = (work: string, value: number, peer: Result['peer'], target?: Target): Result => ({
        work: `No options: ${work}`,
        where: host.label,
        value,
        unit: 'ms',
        peer,
        target,
      });
      const whole = (name: string, theirs: Journey): Result => ({
        ...result("file to everyone's top 20", total(ours), {
          name,
          ms: total(theirs),
          accuracy: NDCG.describe(theirs.accuracy),
        }),
        accuracy: NDCG.describe(ours.accuracy),
      });
      yield result(
        'training',
        ours.ms,
        { name: 'one fit of implicit', ms: untuned.ms },
        trainingTarget(size),
      );
      yield result(
        "everyone's top 20",
        ours.listsMs,
        { name: 'implicit', ms: untuned.listsMs },
        { must: 0.5, goal: 2 },
      );
      yield result('saving', ours.saveMs!, { name: 'its own training', ms: ours.ms }, { must: 1 });
      yield whole('implicit, untuned', untuned);
      if (tuned)
        yield whole(
          `implicit with ${JSON.stringify(search.settings)}, the best of ${search.fits} fits`,
          tuned,
        );
      yield lineOf(size, `covarec in ${host.label}`, ours);
    }
    yield lineOf(size, '`implicit`, untuned', untuned);
    if (tuned) yield lineOf(size, '`implicit`, tuned', tuned);
  },
};
