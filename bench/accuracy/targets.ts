// A task's targets, and its row in docs/accuracy.md.
import type { TrainSettings } from '../../src/index.ts';
import { points } from '../format.ts';

export interface Task {
  title: string;
  metric: string;
  /** The best published figures. */
  published?: string;
  /** Percentages, one for each leading part of the task. A later part has no target. */
  must: number[];
  goal: number[];
  /** If set, the targets are upper bounds. */
  isLowerBetter?: boolean;
  measure(options: TrainSettings): Promise<number[]>;
}

const formatScores = (scores: number[]): string => scores.map(points).join(' / ');

/** Compares the scores as they are printed, so that the verdict agrees with the table. */
export function getVerdict({ must, goal, isLowerBetter }: Omit<Task, 'measure'>, scores: number[]): string {
  const meetsAll = (targets: number[]): boolean =>
    targets.every((target, part) => (Number(points(scores[part])) - target) * (isLowerBetter ? -1 : 1) >= 0);
  if (!meetsAll(must)) return '**missed**';
  if (goal.length > 0 && meetsAll(goal)) return 'goal met';
  return must.length > 0 ? 'must met' : 'below goal';
}

/** The cells by column heading. `baseline` has the scores of the best sellers, for a table that compares with others. */
export function formatTaskRow(task: Task, scores: number[], baseline?: number[]): Record<string, string> {
  const formatTargets = (targets: number[]): string =>
    targets.map((target) => `${task.isLowerBetter ? 'at most ' : ''}${target}`).join(' / ');
  return {
    Task: task.title,
    Metric: task.metric,
    covarec: formatScores(scores),
    ...(baseline && { 'Best sellers': formatScores(baseline), 'Best published': task.published ?? '' }),
    Must: formatTargets(task.must),
    Goal: formatTargets(task.goal),
    Result: getVerdict(task, scores),
  };
}
