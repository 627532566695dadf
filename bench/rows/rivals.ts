// The other methods, against `implicit`, SciPy, LIBMF and Surprise.
import { logOf } from '../data/logs.ts';
import { holdOut } from '../data/sets.ts';
import { nodeHost } from '../hosts/host.ts';
import { judged } from '../peers/judge.ts';
import { implicit, libmf, type PeerRun, scientific, surprise } from '../peers/process.ts';
import type { Target } from '../result.ts';
import { type Entrant, errorWithin, NDCG, race } from './race.ts';
import { MAIN_SIZES, type Row } from './row.ts';

const FACTORS = 64;

/** The options that a method chooses for a log. */
async function defaultsOf(size: string, options: Record<string, unknown>): Promise<Record<string, number>> {
  const { found } = await nodeHost.run('fit', { file: logOf(size).train, options, budgetMs: 0 });
  return found.options as Record<string, number>;
}

/** Both sides minimize one loss. A rated cell weighs `alpha` in `implicit`, and 1 + `confidence` here. */
export const wrmf: Row = {
  table: 'peers',
  sizes: MAIN_SIZES,
  async *measure(context) {
    const log = logOf(context.size);
    const options = { method: 'wrmf', rank: FACTORS };
    const { confidence, regularization } = await defaultsOf(context.size, { ...options, iterations: 1 });
    yield* race(
      {
        work: `WRMF, ${FACTORS} factors`,
        metric: NDCG,
        target: { must: 2, goal: 5 },
        entrants: [
          {
            name: '`implicit`',
            settings: { factors: FACTORS, alpha: 1 + confidence, regularization },
            iterations: 15,
          },
        ],
        runPeer: (settings, iterations) =>
          judged(log, (job) => implicit('als', { ...job, settings: { ...settings, iterations } })),
        run: (host, iterations, budgetMs) =>
          host.run('fitRanked', { ...log, options: { ...options, iterations }, budgetMs }),
      },
      context,
    );
  },
};

/** Against EASE by a float32 Cholesky inverse, with the λ that covarec's `ease` takes by default. */
const againstEase = (method: string, work: string, sizes: string[], target?: Target): Row => ({
  table: 'peers',
  sizes,
  async *measure({ size, hosts, peer }) {
    const log = logOf(size);
    const theirs = await peer('ease', async () => {
      const { regularization } = await defaultsOf(size, { method: 'ease', maxItems: 1 });
      return judged(log, (job) => scientific('ease', { ...job, regularization }));
    });
    for (const host of hosts) {
      const ours = await host.run('fitRanked', { ...log, options: { method } });
      yield {
        work,
        where: host.label,
        value: ours.ms,
        unit: 'ms',
        accuracy: NDCG.describe(ours.accuracy),
        inaccurate: !NDCG.reaches(ours.accuracy, theirs.accuracy),
        peer: { name: 'EASE in SciPy', ms: theirs.ms, accuracy: NDCG.describe(theirs.accuracy) },
        target: host.threaded ? target : undefined,
      };
    }
  },
});

export const slim = againstEase('slim', '`slim`', ['1M', 'beauty'], { must: 2, goal: 10 });
export const ease = againstEase('ease', 'EASE', ['1M']);

/** Each side's settings, but for the iterations, are the best of a small grid on the 1M set. 20 is both peers' default. */
const againstRmf = (
  { name, settings }: Entrant,
  target: Target,
  runPeer: (job: { train: string; test: string }, settings: object, iterations?: number) => PeerRun,
): Row => ({
  table: 'peers',
  sizes: MAIN_SIZES,
  measure(context) {
    const { trainPacked: train, trainCsv: file, testPacked: test } = holdOut(context.size);
    const options = { method: 'rmf', rank: 7, regularization: 6, minRating: 0 };
    return race(
      {
        work: `RMF, to the error of ${name}`,
        metric: errorWithin('RMSE', 0.0025),
        target,
        entrants: [{ name, settings, iterations: 20 }],
        runPeer: (settings, iterations) => runPeer({ train, test }, settings, iterations),
        run: (host, iterations, budgetMs) =>
          host.run('fitPredicted', { file, test, options: { ...options, iterations }, budgetMs }),
      },
      context,
    );
  },
});

export const rmfLibmf = againstRmf(
  { name: 'LIBMF', settings: { k: 16, eta: 0.1, lambda_p2: 0.04, lambda_q2: 0.04 } },
  { must: 8, goal: 16 },
  (job, settings, nr_iters) => libmf({ ...job, settings: { ...settings, nr_iters } }),
);

export const rmfSurprise = againstRmf(
  { name: "Surprise's SVD", settings: { n_factors: 8, lr_all: 0.01, reg_all: 0.03 } },
  { must: 25, goal: 50 },
  (job, settings, n_epochs) => surprise('svd', { ...job, settings: { ...settings, n_epochs } }),
);
