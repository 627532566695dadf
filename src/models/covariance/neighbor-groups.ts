/** Neighbors for a published model, which has no users: the means of clusters of similar users replace them. */
import type { RatingMatrix } from '../../data/dataset.ts';
import { countUserRows } from '../../data/matrix-entries.ts';
import { createRange } from '../../data/ranges.ts';
import { normalizeRows } from '../../linalg/cosine.ts';
import { getRowLength, type Dense, type Sparse } from '../../linalg/matrix.ts';
import { dotEntries, multiplySparse } from '../../linalg/products.ts';
import type { Job } from '../../runtime/job.ts';
import type { Fitted } from '../contract.ts';
import type { CovarianceUserModel } from './user-scorer.ts';

/** Keeps the file small however many users there are. */
const MAX_GROUPS = 2048;
const MIN_GROUP_SIZE = 5;
const ROUNDS = 6;

/** Groups × users. Row g holds the `members` from `edges[g]` up to `edges[g + 1]`, with the values of `getWeight`. */
function buildGroupMatrix(
  job: Job,
  members: Uint32Array,
  edges: number[],
  userCount: number,
  getWeight: (row: number, index: number) => number,
): Sparse {
  const values = job.array(Float32Array, members.length);
  const rows = edges.length - 1;
  for (let row = 0; row < rows; row++)
    for (let index = edges[row]; index < edges[row + 1]; index++) values[index] = getWeight(row, index);
  return { rows, columns: userCount, rowOffsets: job.copy(Uint32Array, edges), indices: members, values };
}

/**
 * Reorders `members` so that each range between two `edges` has similar directions. Ranges are bisected recursively
 * by balanced 2-means: sort by the projection on the difference of the halves' means, and repeat.
 */
async function sortIntoGroups(
  job: Job,
  directions: Dense,
  members: Uint32Array,
  edges: number[],
): Promise<void> {
  for (let cuts = [0, edges.length - 1]; cuts.length < edges.length;) {
    const middles = cuts.slice(1).map((cut, range) => (cuts[range] + cut) >> 1);
    const bounds = cuts.map((cut) => edges[cut]);
    for (let round = 0; round < ROUNDS; round++) {
      await job.withChildScope(async (job) => {
        const halves = buildGroupMatrix(job, members, bounds, directions.rows, (range, index) => {
          const middle = edges[middles[range]];
          return 1 / (index < middle ? bounds[range] - middle : bounds[range + 1] - middle);
        });
        const meanDifferences = await multiplySparse(job, halves, directions);
        const projections = await dotEntries(job, halves, meanDifferences, directions);
        const keys = new Float32Array(directions.rows);
        for (let index = 0; index < members.length; index++) keys[members[index]] = projections[index];
        for (let range = 0; range < halves.rows; range++) {
          members.subarray(bounds[range], bounds[range + 1]).sort((a, b) => keys[a] - keys[b] || a - b);
          await job.yieldControl();
        }
      });
    }
    cuts = [...new Set([...cuts, ...middles])].sort((a, b) => a - b);
  }
}

/** Adds the group means to `shared`, which the scorer reads if `perUser` is absent. */
export async function groupNeighbors(job: Job, fitted: Fitted, ratings: RatingMatrix): Promise<Fitted> {
  const { byUser } = ratings;
  const { coordinates, neighborCenters } = (fitted as CovarianceUserModel).perUser ?? {};
  if (!coordinates || !neighborCenters) return fitted;
  // Users without a history add no anonymity to a group. Nor do guest orders, several of which may be one user's.
  const activeUsers = createRange(0, countUserRows(ratings)).filter((user) => getRowLength(byUser, user) > 0);
  const members = job.copy(Uint32Array, activeUsers);
  const groupCount = Math.min(MAX_GROUPS, Math.floor(members.length / MIN_GROUP_SIZE));
  if (groupCount === 0) return { ...fitted, numbers: { ...fitted.numbers, neighbors: 0 } };

  const groupSize = members.length / groupCount;
  const edges = Array.from({ length: groupCount + 1 }, (_, group) => Math.round(group * groupSize));
  const directions = await normalizeRows(job, coordinates);
  await sortIntoGroups(job, directions, members, edges);
  const getMeanWeight = (group: number): number => 1 / (edges[group + 1] - edges[group]);
  const means = buildGroupMatrix(job, members, edges, byUser.rows, getMeanWeight);
  const neighbors = Math.min(groupCount, Math.max(1, Math.round(fitted.numbers.neighbors / groupSize)));
  return {
    ...fitted,
    numbers: { ...fitted.numbers, neighbors },
    shared: {
      ...fitted.shared,
      coordinates: await multiplySparse(job, means, directions),
      neighborCenters: await multiplySparse(job, means, neighborCenters),
    },
  };
}
