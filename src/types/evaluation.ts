import type { CallOptions, Id } from './common.ts';
import type { UserLists } from './model.ts';
import type { FileSource, Ratings } from './ratings.ts';

/** A `Date`, seconds or milliseconds since 1970, or text such as `'2024-03-01'`, which is in UTC unless it names a zone. */
export type Moment = Date | number | string;

export interface SplitOptions {
  /**
   * `folds` (default) cross-validates at random. `holdout` holds out a random fraction, `time` the latest events,
   * and `last` each user's last order or event. `sessions` holds out the latest sessions or orders, or takes those of
   * `test`, and queries them as anonymous visitors: each prefix predicts the next event, and part of an order the rest.
   */
  split?: 'folds' | 'holdout' | 'time' | 'last' | 'sessions';
  /** The number of cross-validation folds. Default 10. */
  folds?: number;
  /** The fraction that `holdout`, `time` and `sessions` hold out. Default 0.1. */
  testShare?: number;
  /** Instead of `testShare`: `time` and `sessions` train on the events before this moment, and test on the rest. */
  cut?: Moment;
  /** With `cut`: only what came before this is tested. */
  until?: Moment;
  /** Instead of a split: trains on all the ratings, and tests on these. */
  test?: Ratings;
  /** The cutoff: the length of the evaluated lists. Default 20. */
  count?: number;
}

/** The options of a split, where a list of cuts is a backtest. */
export interface BacktestOptions extends Omit<SplitOptions, 'cut' | 'until'> {
  /** Trains on the events before this moment. With an ascending list, each cut is trained on and tested up to the next. */
  cut?: Moment | readonly Moment[];
  /** Only what came before this is tested. In a backtest it ends the last cut's test, or as a list each cut's. */
  until?: Moment | readonly Moment[];
}

export interface ReportOptions {
  /** Further list lengths to evaluate in the same pass, such as `[5, 10, 20]`. */
  cutoffs?: readonly number[];
  /** Also returns each tested user's metrics. Default false. */
  perUser?: boolean;
}

export interface SplitRatingsOptions
  extends Pick<SplitOptions, 'split' | 'folds' | 'testShare' | 'until'>, CallOptions {
  /** Instead of `testShare`: the training set is the events before this moment. */
  cut?: Moment;
  /** Which of the `folds` is the test set, counted from 1. Default 1. */
  fold?: number;
  /** The seed of a random split. Default 1. */
  seed?: number;
}

/** How well lists find held-out ratings. Each runs from 0 to 1. */
export interface ListMetrics {
  recall: number;
  precision: number;
  ndcg: number;
  /** The fraction of tested users whose list holds a hit. */
  hitRate: number;
  /** The mean reciprocal rank of the first hit. */
  mrr: number;
  /** The mean average precision. */
  map: number;
  coverage: number;
}

/** What lists are like, measured against the training data. */
export interface Variety {
  popularShare: number;
  /** In bits: the mean of −log₂ of the fraction of users who have a listed item. */
  novelty: number;
  /** 1 − the mean cosine between two items of a list, by the users who have them. */
  diversity: number;
}

export interface Metrics extends ListMetrics, Variety {
  ndcgFull: number;
  rmse?: number;
  mae?: number;
}

/** The list metrics that are means over users. */
export type UserMetric = Exclude<keyof ListMetrics, 'coverage'>;

/** A value for each metric that users have. Those at `cutoffs` are named like `'ndcg@10'`. */
export type ByMetric<T> = Record<UserMetric, T> &
  Partial<Record<'ndcgFull' | 'rmse' | 'mae' | `${UserMetric}@${number}`, T>>;

/** A table by column, with a row for each tested user in each fold or cut, or for each query of a session. */
export type PerUserResults = ByMetric<Float64Array> & {
  /** The id of the user or session. */
  user: string[];
  /** The index in `folds`, and in a backtest in `cuts`. */
  fold: Float64Array;
  /** The number of items that the list was made from. `evaluateLists` needs `train` for it. */
  historyLength?: Float64Array;
  /** The number of held-out items. Where it is 0, the row has only a rating error, and NaN for the other metrics. */
  tested: Float64Array;
  /** The number of held-out ratings behind `rmse` and `mae`. */
  rated?: Float64Array;
};

/** One result's metric minus another's, by a paired t-test in which each user or session is one cluster. */
export interface Difference {
  mean: number;
  /** The 95% confidence interval. It is infinite where too few users were tested to bound it. */
  low: number;
  high: number;
  /** Two-sided, and not corrected for multiple comparisons. */
  pValue: number;
}

/** The means over the lists whose history has from `min` to `max` items. The last group has no `max`. */
export interface HistoryGroup extends Record<UserMetric, number> {
  min: number;
  max?: number;
  /** The number of tested lists, in all folds together. */
  lists: number;
}

export interface PopularityGroup {
  /** By descending popularity, `head`, `middle` and `tail` each hold about a third of the training ratings. `new` has none. */
  group: 'head' | 'middle' | 'tail' | 'new';
  /** The held-out pairs with an item of the group, and the fraction of them that the lists found. */
  tested: number;
  recall: number;
  /** The fraction of the tested lists' slots that the group's items hold. */
  listShare: number;
}

/** Empty groups are omitted. */
export interface Breakdown {
  historyLength: HistoryGroup[];
  popularity: PopularityGroup[];
}

/** The curves, standard errors and counts behind the means. */
export interface Evidence {
  /** Precision and recall of lists of length 1, 2, … `count`. */
  curve: { precision: number[]; recall: number[] };
  /** The standard errors of `recall` and `ndcg`, from their spread over users. */
  recallError: number;
  ndcgError: number;
  /** Held-out pairs of a user and an item that were evaluated, and those that could not be. */
  tested: number;
  leftOut: number;
  /** Users with a held-out rating that was evaluated, and all the others. */
  testedUsers: number;
  untestedUsers: number;
  notes: string[];
  /** With `cutoffs`: the metrics at each, as in `cutoffs[10].ndcg`. */
  cutoffs?: Record<number, ListMetrics & Partial<Variety>>;
  /** With `perUser`. */
  perUser?: PerUserResults;
  /** Accuracy by history length and by item popularity. `evaluateLists` needs `train` for it. */
  breakdown?: Breakdown;
}

/** How well the same lists find the held-out ratings of items that have no training rating. */
export type NewItemMetrics = Pick<ListMetrics, 'recall' | 'ndcg' | 'hitRate'> & Pick<Evidence, 'tested'>;

/** The queries of anonymous visitors, summed over the folds. */
export interface VisitorCounts {
  /** The evaluated queries: prefixes, orders or users. The metrics are means over them. */
  queries: number;
  /** The queries with no item that the model or its file knows. They get the list for an empty history. */
  unknownHistories: number;
  /** The held-out items that the model or its file does not know. They are misses. */
  unknownTargets: number;
}

/** The means over the folds. */
export interface Evaluation extends Metrics, Evidence {
  method: string;
  /** The standard deviation over the folds; absent with a single split. */
  spread?: Metrics;
  folds: Metrics[];
  /** Present where the model ranks new items from a catalog, and some were held out. */
  newItems?: NewItemMetrics;
  /** Present with the split `sessions` and with `published`. */
  visitors?: VisitorCounts;
  breakdown: Breakdown;
  /** In a backtest: each cut's own result. */
  cuts?: CutEvaluation[];
}

export interface CutEvaluation extends Omit<Evaluation, 'cuts' | 'perUser'> {
  /** The tested period, in ISO 8601. Without `until`, it runs to the end of the data. */
  cut: string;
  until?: string;
}

type RankedItems = readonly (Id | { item: Id })[];

/** Each user's items, best first. Rows, and those of a file, go by `rank`, or else by `score`, or else by their order. */
export type GivenLists =
  | UserLists
  | ReadonlyMap<Id, RankedItems>
  | Readonly<Record<string, RankedItems>>
  | readonly { user: Id; items: RankedItems }[]
  | readonly { user: Id; item: Id; rank?: number; score?: number }[]
  | FileSource;

export interface EvaluateListsOptions extends CallOptions, ReportOptions {
  /** The lists' training data. With it, they are evaluated exactly as `evaluate` does a model's. */
  train?: Ratings;
  /** The cutoff: how many items of each list are evaluated. Default 20. */
  count?: number;
  /** Only test ratings at or above this are hits. By default, all but dislikes. */
  minRating?: number;
  /** Also test items that the user has in `train`. Default false. */
  includeSeen?: boolean;
}

/** The measures of variety need `train`. */
export type ListsEvaluation = ListMetrics & Partial<Variety> & Evidence;

/** What steering costs, on one hold-out. */
export interface SteeringCost {
  /** The values of nᵤ: 0, 0.01, … 1. */
  steps: number[];
  /** Recall at `count`, at each step. */
  recall: number[];
  count: number;
}
