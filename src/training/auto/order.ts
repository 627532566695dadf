/** Whether the order of the events means anything. Times of import, or lists in no order, do not. */
import { randomLcg } from 'd3-random';
import { listTimeSteps, buildTimeline } from '../../data/events/timeline.ts';
import type { TrainingSet } from '../../data/events/select.ts';
import { countEntries, getRowLength } from '../../linalg/matrix.ts';
import { shuffleUsers } from '../visitor-queries.ts';

const MOST_EVENTS = 150_000;

/** How many of the keys occur earlier too. */
function repeatsIn(keys: number[]): number {
  const sorted = new Float64Array(keys).sort();
  let repeats = 0;
  for (let at = 1; at < sorted.length; at++) if (sorted[at] === sorted[at - 1]) repeats++;
  return repeats;
}

/** Whether pairs of items from neighboring steps recur more often than pairs from any two steps of a history. */
export function isSequential(data: TrainingSet): boolean {
  const { byUser } = data.matrix;
  let events = 0;
  const rows = shuffleUsers(data, (row) => getRowLength(byUser, row) > 1).filter(
    (row) => (events += getRowLength(byUser, row)) - getRowLength(byUser, row) < MOST_EVENTS,
  );
  const timeline = buildTimeline(data, rows);
  if (!timeline) return false;
  const [next, any]: number[][] = [[], []];
  const random = randomLcg(1);
  const addPairs = (keys: number[], steps: number[][]): void => {
    for (let step = 1; step < steps.length; step++) {
      const before = steps[step - 1];
      for (const item of steps[step])
        keys.push(item * byUser.columns + before[Math.floor(random() * before.length)]);
    }
  };
  for (let row = 0; row < rows.length; row++) {
    const steps = listTimeSteps(timeline, row);
    addPairs(next, steps);
    const keys = new Map(steps.map((step) => [step, random()]));
    addPairs(
      any,
      steps.sort((a, b) => keys.get(a)! - keys.get(b)!),
    );
  }
  const [found, expected] = [repeatsIn(next), repeatsIn(any)];
  return found > 1.03 * expected + 4 * Math.sqrt(expected) + 4;
}

/** Whether people buy items again, in more than a few events. */
export const hasRepeats = ({ matrix, events }: TrainingSet): boolean =>
  !!(events?.times ?? events?.orders) && events!.items.length > 1.02 * countEntries(matrix.byUser);
