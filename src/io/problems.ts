import type { FileReport } from '../types/ratings.ts';
import { formatCount } from './limits.ts';

export type Problem = FileReport['problems'][number];

const MAX_REPORTED_LINES = 5;

export const formatQuantity = (count: number, noun: string): string =>
  `${formatCount(count)} ${noun}${count === 1 ? '' : 's'}`;

/** The first `maxCount` of `texts`, and the number of the others. */
export const formatList = (texts: string[], maxCount = 5): string =>
  texts.slice(0, maxCount).join(', ') +
  (texts.length > maxCount ? ` and ${formatCount(texts.length - maxCount)} more` : '');

/** The rows of one table that were skipped or merged. */
export class ProblemLog {
  readonly list: Problem[] = [];

  /** `reason` completes the phrase "rows with…". */
  addProblem(action: Problem['action'], reason: string, line: number, count = 1): void {
    let problem = this.list.find((existing) => existing.reason === reason);
    if (!problem) this.list.push((problem = { action, reason, count: 0, lines: [] }));
    problem.count += count;
    if (problem.lines.length < MAX_REPORTED_LINES && problem.lines.at(-1) !== line) problem.lines.push(line);
  }

  /** Adds the problems of a later partition, which `lineOffset` lines precede. */
  appendProblems(problems: Problem[], lineOffset: number): void {
    for (const { action, reason, count, lines } of problems)
      lines.forEach((line, index) => this.addProblem(action, reason, lineOffset + line, index ? 0 : count));
  }
}
