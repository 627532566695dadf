/**
 * Rendle's stochastic ascent on pairs, in a fixed schedule. An epoch pairs every rating with a random item that its
 * user lacks. Items are shuffled into groups for each epoch, and at any moment each lane has a run of users and a
 * group of items to itself, so the threads never change the result.
 */
import type { Job, Workload } from '../runtime/job.ts';
import { countEntries, type Sparse } from './matrix.ts';

const MAX_LANES = 8;
/** With smaller groups, a user would too often have all of one. */
const MIN_GROUP_SIZE = 64;
/** The arithmetic of one lane in one call: a few milliseconds. */
const LANE_WORK = 2e7;

export interface PairKernel {
  /** Runs a kernel that takes a `Turn`: see `assembly/sample/bpr-schedule.ts`. */
  run(workload: Workload, turn: Uint32Array): Promise<void>;
  workPerPair: number;
  /** Bytes beside those for drawing pairs. */
  scratch?: number;
}

/** What a step multiplies its parameters by, for a penalty of ½ λ times their squares. */
export const computeWeightDecay = (learningRate: number, regularization: number): number =>
  Math.fround(1 / (1 + learningRate * regularization));

/** Runs `count` epochs, and `afterEach` after each. */
export async function runEpochs(
  job: Job,
  byUser: Sparse,
  kernel: PairKernel,
  { count, seed, afterEach }: { count: number; seed: number; afterEach?: () => Promise<void> },
): Promise<void> {
  const { rows: users, columns: items } = byUser;
  const cost = countEntries(byUser) + users;
  const work = cost * kernel.workPerPair;
  const usefulLanes = Math.min(MAX_LANES, items / MIN_GROUP_SIZE, Math.sqrt(work / 5e5));
  const lanes = 2 ** Math.max(0, Math.floor(Math.log2(usefulLanes)));
  const rounds = Math.ceil(work / lanes ** 2 / LANE_WORK);
  const span = Math.ceil(cost / rounds / lanes);
  const scratch = (kernel.scratch ?? 0) + 4 * (items + 1) + 8 * (Math.ceil(items / lanes) + 1);
  const workload = { count: lanes, work: span * kernel.workPerPair, scratch };

  const order = job.array(Uint32Array, items);
  for (let item = 0; item < items; item++) order[item] = item;
  const arrays = [byUser.rowOffsets, byUser.indices, order, job.array(Uint8Array, items)];
  const fixed = [users, items, ...arrays.map((array) => array.byteOffset)];
  const turn = job.array(Uint32Array, 6 + fixed.length);
  const setTurn = (epoch: number, round: number, shift: number): void =>
    turn.set([lanes, shift, round * lanes * span, span, seed, epoch, ...fixed]);

  for (let epoch = 0; epoch < count; epoch++) {
    setTurn(epoch, 0, 0);
    await job.run('dealItems', { count: items, work: 50 * items, serial: true }, turn);
    for (let round = 0; round < rounds; round++) {
      job.reportProgress('Learning from pairs', (epoch + round / rounds) / count);
      for (let shift = 0; shift < lanes; shift++) {
        setTurn(epoch, round, shift);
        await kernel.run(workload, turn);
      }
    }
    await afterEach?.();
  }
}
