/** Combines the folds' counts of visitors, and reports the items that the model or its file does not know. */
import type { Evaluation, VisitorCounts } from '../types/evaluation.ts';

export interface VisitorReport extends Pick<Evaluation, 'visitors'> {
  /** What publishing left out. Present if the published file was evaluated. */
  fileNotes?: string[];
  tested: number;
}

export function summarizeVisitors(folds: VisitorReport[]): Pick<Evaluation, 'visitors' | 'notes'> {
  if (!folds[0].visitors) return { notes: [] };
  const sumCounts = (name: keyof VisitorCounts): number =>
    folds.reduce((sum, fold) => sum + fold.visitors![name], 0);
  const [queries, unknownHistories, unknownTargets] = (
    ['queries', 'unknownHistories', 'unknownTargets'] as const
  ).map(sumCounts);
  const tested = folds.reduce((sum, fold) => sum + fold.tested, 0);
  // The folds' notes differ in their numbers, so one of each kind is retained.
  const fileNotes = new Map(
    folds.flatMap(({ fileNotes = [] }) => fileNotes.map((note) => [note.replace(/\d+/g, ''), note])),
  );
  const notes = [...fileNotes.values()].map((note) => `Published file: ${note}`);
  const subject = folds[0].fileNotes ? 'the published file' : 'the model';
  if (unknownTargets > 0)
    notes.push(
      `${unknownTargets} of the ${tested} held-out items are unknown to ${subject}, and count as misses.`,
    );
  if (unknownHistories > 0)
    notes.push(
      `${unknownHistories} of the ${queries} queries have no item that ${subject} knows, and get the list for an empty history.`,
    );
  return { visitors: { queries, unknownHistories, unknownTargets }, notes };
}
