import type { Comparison, Difference, FitReport, SplitOptions, TrainOptions } from '../../index.ts';

export const BASELINE = 'popular';

export const SPLITS = {
  time: { label: 'The latest tenth', options: { split: 'time' } },
  last: { label: "Each user's last order or rating", options: { split: 'last' } },
  sessions: { label: 'The latest visits or orders, as new visitors', options: { split: 'sessions' } },
  holdout: { label: 'A random tenth, once', options: { split: 'holdout' } },
  folds5: { label: 'Each fifth in turn (5 folds)', options: { folds: 5 } },
  folds10: { label: 'Each tenth in turn (10 folds)', options: { folds: 10 } },
} satisfies Record<string, { label: string; options: SplitOptions }>;
export type SplitName = keyof typeof SPLITS;

export interface Entry {
  method: string;
  label: string;
  help: string;
  options: TrainOptions;
  /** As stored, so it may lack fields that later releases added. */
  result?: Comparison;
  /** This method's NDCG minus that of some earlier entries, by their `method`. Release 0.2 did not store it. */
  ndcgDifferences?: Record<string, Difference>;
  /** Why this method could not run. The others still do. */
  error?: string;
}

/** One comparison of the methods, as far as it got. */
export interface Results {
  /** How the data was read and the ratings were hidden for this run, whatever has been chosen since. */
  recipe: string;
  split: SplitName;
  entries: readonly Entry[];
  byRank: readonly { variant: string; rank: number; result: Comparison }[];
  blend?: FitReport;
  /** Why the study of the rank or of the ensemble could not run. */
  errors: readonly string[];
}
