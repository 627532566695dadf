// Budgets of the library and the command that no peer stands beside.
import { csvFile } from '../data/sets.ts';
import { percent } from '../format.ts';
import { runCommand } from '../hosts/command.ts';
import type { Host } from '../hosts/host.ts';
import type { Result, Target } from '../result.ts';
import { timeOnce } from '../timing.ts';
import { paper, PAPER_FLAGS, type Row } from './row.ts';

type Measure = (host: Host, file: string) => Promise<Pick<Result, 'value'> & Partial<Result>>;

/** A row that runs at the sizes it has targets for. */
function budget(work: string, targets: Record<string, Target>, measure: Measure, hosts?: string[]): Row {
  return {
    table: 'budgets',
    sizes: Object.keys(targets),
    hosts,
    async *measure({ size, hosts }) {
      for (const host of hosts.filter(({ threaded }) => threaded))
        yield {
          work,
          where: host.label,
          unit: 'ms',
          target: targets[size],
          ...(await measure(host, csvFile(size))),
        };
    },
  };
}

export const visitor = budget(
  "One visitor's top 20, rank 30",
  { '10M': { must: 0.4, goal: 0.15 } },
  async (host, file) => ({
    value: await host.run('visitor', { file, options: paper({ rank: 30 }) }),
  }),
);

export const evaluate = budget(
  '10-fold evaluation of `covariance`',
  { filmtrust: { must: 1000, goal: 300 } },
  async (host, file) => {
    const { ms, accuracy } = await host.run('crossValidate', {
      file,
      options: { method: 'covariance', folds: 10 },
    });
    return { value: ms, accuracy: `recall@20 ${percent(accuracy)}` };
  },
);

export const hals = budget(
  'HALS, rank 30, to convergence',
  { '100M': { must: 45_000, goal: 20_000 } },
  async (host, file) => {
    const { reduceMs, found } = await host.run('fit', {
      file,
      options: paper({ reduction: 'nmf', rank: 30, iterations: 1000 }),
    });
    return {
      value: reduceMs,
      accuracy: `error ${found.errors!.at(-1)!.toFixed(5)} in ${found.errors!.length} iterations`,
    };
  },
  ['node'],
);

export const threads = budget(
  'Two threads against one: training and lists',
  { '10M': { must: 1.7, goal: 1.9 } },
  async (host, file) => {
    const run = (count: number): Promise<number> =>
      host.run('fitAndList', { file, options: paper({ threads: count }) });
    return { value: (await run(1)) / (await run(2)), unit: '×' };
  },
);

const MEMORY: Record<string, Target> = {
  '10M': { must: 600, goal: 350 },
  '100M': { must: 4000, goal: 2500 },
};

export const memory: Row = {
  table: 'budgets',
  sizes: Object.keys(MEMORY),
  built: true,
  async *measure({ size }) {
    const args = ['recommend', csvFile(size), '--count', '20', ...PAPER_FLAGS];
    const { ms, value } = await timeOnce(() => runCommand(args));
    const work = "Peak memory, file to everyone's top 20 with the paper's model";
    yield {
      work,
      where: 'Command',
      value,
      unit: 'MB',
      target: MEMORY[size],
      accuracy: `in ${(ms / 1000).toFixed(1)} s`,
    };
  },
};

const LARGEST = { time: { must: 300_000 }, memory: { must: 4000 } };

/** The command with no options. */
export const scale: Row = {
  table: 'budgets',
  sizes: ['100M'],
  built: true,
  async *measure({ size }) {
    const file = csvFile(size);
    const { ms, value } = await timeOnce(() => runCommand(['recommend', file, '--count', '20']));
    const targets = size === '100M' ? LARGEST : undefined;
    const where = 'Command';
    yield {
      work: "File to everyone's top 20, no options",
      where,
      value: ms,
      unit: 'ms',
      target: targets?.time,
    };
    yield { work: 'Its peak memory', where, value, unit: 'MB', target: targets?.memory };
  },
};
