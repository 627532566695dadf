import type { TrainSettings } from '../training/methods.ts';
import type { CallOptions } from './common.ts';
import type { BacktestOptions, ByMetric, Difference, Evaluation, ReportOptions } from './evaluation.ts';
import type { ListOptions, Model, SaveOptions } from './model.ts';
import type { Note } from './note.ts';

export type TrainOptions = TrainSettings &
  CallOptions & {
    /** An earlier model, whose method, settings and blend are kept, with no search. */
    from?: Pick<Model, 'info'>;
  };

/** The options of lists, except their length, which is an option of the split. */
type EvaluatedListOptions = Omit<ListOptions, 'count' | keyof CallOptions>;

/** `minRaters`, `maxBytes` and `attributes` are as for `save`, and need `published`. */
export interface PublishedOptions extends Pick<SaveOptions, 'minRaters' | 'maxBytes' | 'attributes'> {
  /** Evaluates the file that `save` would write. Users query it as visitors, with their training histories. */
  published?: boolean;
}

export interface WarningOptions {
  /** Called before any training with each note of `checkSplit`. The results' `notes` start with the same messages. */
  onWarning?: (note: Note) => void;
}

export type EvaluateOptions = TrainSettings &
  PublishedOptions &
  WarningOptions &
  CallOptions &
  EvaluatedListOptions &
  BacktestOptions &
  ReportOptions;

export interface Comparison extends Evaluation {
  /** The candidate, as it was given. */
  settings: TrainSettings & EvaluatedListOptions & PublishedOptions;
  /** Training time per fold. */
  seconds: number;
  /** This candidate's metrics minus the first candidate's, paired by user. */
  difference: ByMetric<Difference>;
}

export interface ResultOptions {
  /** Called as each candidate finishes. */
  onResult?: (result: Comparison, index: number) => void;
}

export type CompareOptions = BacktestOptions &
  PublishedOptions &
  WarningOptions &
  ReportOptions &
  EvaluatedListOptions &
  CallOptions &
  ResultOptions &
  Pick<TrainSettings, 'seed' | 'minRating'>;
