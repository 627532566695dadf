// The covariance model and its parts, against pandas, SciPy, scikit-learn and NumPy.
import { cachedJson } from '../cache.ts';
import { logOf } from '../data/logs.ts';
import { csvFile, packedFile } from '../data/sets.ts';
import { percent } from '../format.ts';
import { runCommand } from '../hosts/command.ts';
import { judged } from '../peers/judge.ts';
import { type PeerRun, scientific } from '../peers/process.ts';
import type { Result } from '../result.ts';
import { time } from '../timing.ts';
import { errorWithin, NDCG, race } from './race.ts';
import { type Context, MAIN_SIZES, paper, PAPER_FLAGS, ratioTarget, type Row } from './row.ts';

const RANK = 20;
const VARIANCE_TOLERANCE = 0.0005;
const STACK = 'pandas, SciPy, NumPy';

/** The exact share of the variance, and the `svds` settings that come close enough to it. */
function accurateSvd(size: string, rank: number): Promise<{ exact: number; candidates: object[] }> {
  const job = { packed: packedFile(size), rank, tolerance: VARIANCE_TOLERANCE };
  return cachedJson(`${size}.svds-accurate-${rank}`, () => scientific('accurate_settings', job));
}

/** Which solver is fastest is found in each run, since a choice made on a busy machine would handicap the peer. */
async function svdJob(
  { size, peer }: Context,
  rank = RANK,
): Promise<{ rank: number; settings: { solver: string } }> {
  const job = { packed: packedFile(size), rank, candidates: (await accurateSvd(size, rank)).candidates };
  return {
    rank,
    settings: await peer(`svds-${rank}`, () => scientific<{ solver: string }>('fastest_settings', job)),
  };
}

/** The mean score of everyone's lists shows whether both sides computed the same model. */
function sameLists(name: string, theirs: PeerRun, ours: PeerRun): Omit<Result, 'work' | 'where'> {
  const describe = ({ accuracy }: PeerRun): string => `mean score ${accuracy.toFixed(4)}`;
  return {
    value: ours.ms,
    unit: 'ms',
    accuracy: describe(ours),
    inaccurate: !(Math.abs(ours.accuracy / theirs.accuracy - 1) < 0.02),
    peer: { name, ms: theirs.ms, accuracy: describe(theirs) },
  };
}

export const pca: Row = {
  table: 'peers',
  sizes: MAIN_SIZES,
  async *measure(context) {
    const { size, hosts, peer } = context;
    const [{ exact }, svd] = [await accurateSvd(size, RANK), await svdJob(context)];
    const theirs = await peer('pca', () => scientific('pca', { packed: packedFile(size), ...svd }));
    const describe = (variance: number): string => `${percent(variance / exact)} of exact variance`;
    for (const host of hosts) {
      const ours = await host.run('fit', { file: csvFile(size), options: paper() });
      const variance = ours.found.explainedVariance!;
      yield {
        work: 'PCA, rank 20',
        value: ours.reduceMs,
        where: host.label,
        unit: 'ms',
        accuracy: describe(variance),
        inaccurate: !(Math.abs(variance / exact - 1) <= VARIANCE_TOLERANCE),
        peer: {
          name: `SciPy svds (${svd.settings.solver})`,
          ms: theirs.ms,
          accuracy: describe(theirs.accuracy),
        },
        target: ratioTarget(size, host, 2, 8),
      };
    }
  },
};

export const nmf: Row = {
  table: 'peers',
  sizes: MAIN_SIZES,
  measure(context) {
    const [file, packed] = [csvFile(context.size), packedFile(context.size)];
    return race(
      {
        work: 'NMF, rank 20',
        metric: errorWithin('error', 0.001),
        target: { must: 3, goal: 8 },
        entrants: ['nndsvda', 'random'].map((init) => ({
          name: `scikit-learn (${init})`,
          settings: { init },
          iterations: 50,
        })),
        runPeer: (settings, iterations) => scientific('nmf', { packed, rank: RANK, ...settings, iterations }),
        async run(host, iterations, budgetMs) {
          const { reduceMs, found } = await host.run('fit', {
            file,
            options: paper({ reduction: 'nmf', iterations }),
            budgetMs,
          });
          return { ms: reduceMs, accuracy: found.errors!.at(-1)! };
        },
      },
      context,
    );
  },
};

/** The plain projection that the peer computes. */
const PROJECTION = {
  method: 'covariance',
  formulation: 'user',
  userScaling: 0.5,
  itemScaling: 0.5,
  center: false,
  alpha: 0,
};

export const highRank: Row = {
  table: 'peers',
  sizes: [...MAIN_SIZES, 'gowalla'],
  measure(context) {
    const log = logOf(context.size);
    const rank = context.size === 'gowalla' ? 448 : 128;
    return race(
      {
        work: `PCA, rank ${rank}`,
        metric: NDCG,
        target: { must: 1.5, goal: 3 },
        entrants: [
          { name: "scikit-learn's `randomized_svd`", settings: { solver: 'randomized' }, iterations: 7 },
          { name: "SciPy's `svds`", settings: { solver: 'propack' } },
        ],
        runPeer: (settings, iterations) =>
          judged(log, (job) => scientific('low_rank', { ...job, rank, ...settings, iterations })),
        run: (host, iterations, budgetMs) =>
          host.run('fitRanked', { ...log, options: { ...PROJECTION, rank, iterations }, budgetMs }),
      },
      context,
    );
  },
};

export const top: Row = {
  table: 'peers',
  sizes: MAIN_SIZES,
  async *measure(context) {
    const { size, hosts, peer } = context;
    const svd = await svdJob(context);
    const theirs = await peer('top', () => scientific('top', { packed: packedFile(size), ...svd }));
    for (const host of hosts) {
      const ours = await host.run('listAll', { file: csvFile(size), options: paper() });
      const target = ratioTarget(size, host, 3, 6);
      yield { work: 'Top 20 for every user', where: host.label, target, ...sameLists('NumPy', theirs, ours) };
    }
  },
};

async function* fileToLists(context: Context, rank: number): AsyncIterable<Result> {
  const { size, hosts, peer } = context;
  const svd = await svdJob(context, rank);
  const file = csvFile(size);
  const theirs = await peer(`pipeline-${rank}`, () => scientific('pipeline', { csv: file, ...svd }));
  for (const host of hosts) {
    const ours = await host.run('fileToLists', { file, options: paper({ rank }) });
    const target = rank === RANK ? ratioTarget(size, host, 2, 5) : undefined;
    yield {
      work: `File to everyone's top 20, rank ${rank}`,
      where: host.label,
      target,
      ...sameLists(STACK, theirs, ours),
    };
  }
}

export const pipeline: Row = {
  table: 'peers',
  sizes: [...MAIN_SIZES, 'filmtrust', 'movielens', 'ciao', 'sparse'],
  hosts: ['node', 'chromium', 'no-threads'],
  measure: (context) => fileToLists(context, RANK),
};

export const ranks: Row = {
  sizes: ['1M'],
  async *measure(context) {
    for (const rank of [7, 33, 128]) yield* fileToLists(context, rank);
  },
};

/** Process against process: start-up and writing the CSV count on both sides. */
export const command: Row = {
  table: 'peers',
  sizes: MAIN_SIZES,
  built: true,
  async *measure(context) {
    const { size, peer } = context;
    const svd = await svdJob(context);
    const job = { csv: csvFile(size), ...svd };
    const theirs = await peer('script', () => time(() => scientific('script', job)));
    const ours = await time(() => runCommand(['recommend', csvFile(size), '--count', '20', ...PAPER_FLAGS]));
    yield {
      work: "File to a CSV of everyone's top 20, as a command",
      where: 'Node',
      value: ours.ms,
      unit: 'ms',
      peer: { name: STACK, ms: theirs.ms },
      target: ratioTarget(size, { threaded: true }, 2, 5),
    };
  },
};
