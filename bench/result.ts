/** Something that a row needs is not on this machine. The row is reported as skipped. */
export class Unavailable extends Error {}

/** Runs one row, so that its failure costs no other. */
export async function attempt(name: string, row: () => Promise<void>): Promise<void> {
  try {
    await row();
  } catch (error) {
    const skipped = error instanceof Unavailable;
    console.error(`${skipped ? 'Skipped' : 'FAILED'} ${name}:`, skipped ? error.message : error);
    if (!skipped) process.exitCode = 1;
  }
}

export interface Target {
  must: number;
  goal?: number;
}

/** One measurement of covarec. */
export interface Result {
  work: string;
  /** The data, if it is not the row's. */
  size?: string;
  /** Where it ran: a host of the library, the command, the page or the element. */
  where: string;
  value: number;
  /** `×` is a gain, of which more is better. `times` is a growth, of which less is. */
  unit: 'ms' | 'MB' | 'kB' | '×' | 'times' | 'GFLOP/s' | 'GB/s';
  accuracy?: string;
  /** The accuracy fell short of the row's bar, so the time wins nothing. */
  inaccurate?: boolean;
  /** With a peer, the target is a ratio: its time over ours. */
  peer?: { name: string; ms: number; accuracy?: string };
  target?: Target;
}

export const createTiming = (where: string, work: string, ms: number, target?: Target): Result => ({
  work,
  where,
  value: ms,
  unit: 'ms',
  target,
});

export type TableName = 'default' | 'peers' | 'budgets';

/** A line of a table of docs/speed.md. */
export interface Line {
  table: TableName;
  cells: string[];
}

export interface Recorded extends Result {
  row: string;
  size: string;
  /** The table of docs/speed.md that shows it, if any does. */
  table?: TableName;
}

export type Verdict = 'goal' | 'must' | 'MISSED';

export function verdict({ value, unit, peer, target, inaccurate }: Result): Verdict | undefined {
  if (!target) return undefined;
  const meets = (bar: number): boolean => {
    if (peer) return peer.ms / value >= bar;
    return unit === '×' ? value >= bar : value <= bar;
  };
  if (inaccurate || !meets(target.must)) return 'MISSED';
  return target.goal !== undefined && meets(target.goal) ? 'goal' : 'must';
}
