/** A user's mainstreamness ν is the mean popularity of their items. It decides who is steered away from popular items. */
import { countBelow } from '../data/binary-search.ts';
import { sliceSparse, type Sparse } from '../linalg/matrix.ts';
import { computeRowMeans } from '../linalg/rows.ts';
import type { Job } from '../runtime/job.ts';

export interface Mainstreamness {
  /** The users' ν, ascending. */
  sortedValues: Float64Array;
  /** Each user's 0-based rank in that order, with ties by id. */
  userRanks: Uint32Array;
}

interface MainstreamnessSource {
  users: string[];
  histories?: { positives: { byUser: Sparse } };
  raterCounts: Uint32Array;
  mainstreamnessQuantiles?: Float64Array;
}

export async function computeMainstreamness(job: Job, model: MainstreamnessSource): Promise<Mainstreamness> {
  const { users, histories, raterCounts, mainstreamnessQuantiles = new Float64Array() } = model;
  if (!histories) return { sortedValues: mainstreamnessQuantiles, userRanks: new Uint32Array() };
  const userRows = sliceSparse(histories.positives.byUser, 0, users.length);
  const values = await computeRowMeans(job, userRows, raterCounts);
  const sortedValues = values.slice().sort();
  const tieCounts = new Uint32Array(values.length);
  const userRanks = new Uint32Array(values.length);
  for (let user = 0; user < values.length; user++) {
    if (user % 16_384 === 0) await job.yieldControl();
    const firstRank = countBelow(sortedValues, values[user]);
    userRanks[user] = firstRank + tieCounts[firstRank]++;
  }
  return { sortedValues, userRanks };
}
