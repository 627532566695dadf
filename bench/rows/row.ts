import { toFlag } from '../../src/cli/flags.ts';
import { PAPER_OPTIONS } from '../../src/models/covariance/options.ts';
import type { Host } from '../hosts/host.ts';
import type { Line, Result, TableName, Target } from '../result.ts';

export interface Context {
  size: string;
  hosts: Host[];
  /** Measures a peer once in a run, or, with `--cached-peers`, recalls the last run's figure. */
  peer<T>(name: string, measure: () => T | Promise<T>): Promise<T>;
}

export interface Row {
  /** The table of docs/speed.md that shows its results, at its own sizes. Most are for the terminal alone. */
  table?: TableName;
  /** What it runs on unless sizes are named. */
  sizes: string[];
  /** Where the library runs unless hosts are named. By default in Node and in Chromium with threads. */
  hosts?: string[];
  /** It uses `dist/`, so the whole project has to be built, not just the engine. */
  built?: boolean;
  measure(context: Context): AsyncIterable<Result | Line>;
}

/** The sizes at which the ratios against peers are targets. */
export const MAIN_SIZES = ['1M', '10M'];

export function ratioTarget(
  size: string,
  host: Pick<Host, 'threaded'>,
  must: number,
  goal: number,
): Target | undefined {
  return MAIN_SIZES.includes(size) && host.threaded ? { must, goal } : undefined;
}

/** The paper's model, which is what the peers compute. */
export const paper = (options: object = {}): Record<string, unknown> => ({
  method: 'covariance',
  ...PAPER_OPTIONS,
  minRating: 0,
  ...options,
});

export const PAPER_FLAGS = Object.entries(paper()).flatMap(([name, value]) =>
  value === true ? toFlag(name) : [toFlag(name), String(value)],
);
