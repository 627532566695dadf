/**
 * The model contract. A method is declared in `options.ts` and trained by `fit.ts`, which returns plain data. A format
 * validates that data and opens a scorer on it. The two halves are separate, so that a build which only serves contains
 * no training code, and so that several methods can share a format. `inspection.ts` has the third, optional part.
 */
import type { Catalog, Dataset } from '../data/dataset.ts';
import type { TrainingSet } from '../data/events/select.ts';
import type { Timeline } from '../data/events/timeline.ts';
import type { Similarity } from '../linalg/cosine.ts';
import type { Sparse } from '../linalg/matrix.ts';
import type { Scores } from '../linalg/scores/scores.ts';
import type { OptionDeclarations, OptionValues } from '../options.ts';
import type { Job } from '../runtime/job.ts';
import type { Scope } from '../runtime/scope.ts';
import type { OptionValue } from '../types/common.ts';
import type { FitReport, ModelInfo } from '../types/model.ts';
import type { Fitted } from './fitted.ts';

export type { Fitted, Tensor } from './fitted.ts';

export interface FitResult {
  fitted: Fitted;
  /** The options whose value the fit chose or changed. */
  chosen?: Record<string, unknown>;
  report?: FitReport;
  notes?: string[];
}

export interface MethodDeclaration<D extends OptionDeclarations = OptionDeclarations> {
  label: string;
  help: string;
  /** If true, the method is trained on every rating. Otherwise only on the positives, as `minRating` defines them. */
  predictsRatings?: boolean;
  /** If true, the method scores the whole catalog, by content for cold-start items. */
  usesCatalog?: boolean;
  options: D;
  /** Named sets of option values. */
  presets?: Record<string, Record<string, OptionValue>>;
}

export const defineMethod = <D extends OptionDeclarations>(
  method: MethodDeclaration<D>,
): MethodDeclaration<D> => method;

export type MethodOptions<M extends MethodDeclaration> = OptionValues<M['options']>;

export type Hyperparameters = Record<string, unknown>;

/** The constraints on a fit for a published file. Its data is already split into item groups with `minSupport` users. */
export interface PrivacyConstraints {
  /** The minimum number of users behind any item pair or average. */
  minSupport: number;
  /** The upper bound on an option named `rank`. */
  maxRank: number;
  /** 90% of the items have at least this many partners with `minSupport`. A fit with fewer neighbors need not count support. */
  minPartnerCount?: number;
}

export interface FitContext {
  seed: number;
  /** The report of an earlier fit of the same method. Its hyperparameters are reused instead of searched for. */
  previousReport?: FitReport;
  privacy?: PrivacyConstraints;
  /** If true, the fit is only compared with others, and may skip items that are seldom recommended. */
  isTrial?: boolean;
  /** What the evaluation will hold out, if known: random ratings, each user's last, or the latest overall. */
  evaluationSplit?: 'random' | 'last' | 'time';
  /** Opens a fit as it would be served, for validation. Absent where that is the fit's own scorer. */
  openServedScorer?(scope: Scope, learned: Fitted, raterCounts: Uint32Array): Scorer;
}

/** Rows and columns of `data.matrix` may be empty. Arrays that are not returned are freed. */
export type Fit<Options> = (
  job: Job,
  data: TrainingSet,
  options: Options,
  context: FitContext,
) => Promise<FitResult>;

/** Fits one model for each element of a grid of options, and shares the computation that they have in common. */
export type FitAll<Options> = (...args: Parameters<Fit<Options[]>>) => Promise<FitResult[]>;

/** Hyperparameters and their validation score. Higher is better. */
export interface Trial {
  settings: Hyperparameters;
  score: number;
}

/** Hyperparameters to compare on validation data. */
export interface SearchSpace {
  /** The most promising come first. */
  settings: Hyperparameters[];
  /** Whether the scorer reads `QueryBatch.weightedHistory`, so that recency weighting has an effect. */
  supportsRecency?: boolean;
  /** Whether training and scoring take much longer than for sparse item weights. */
  isSlow?: boolean;
  /** Whether sparse item weights replace this member in a published blend. */
  replaceWhenPublished?: boolean;
  /** The fraction of a blend that this member keeps, unless the validation data is significantly against it. */
  priorWeight?: number;
  /** Called after all `settings` are evaluated, until it returns undefined. */
  suggestNext?(trials: Trial[], best: Trial): Hyperparameters | undefined;
}

/** The properties of the data that `auto` measures before it asks for search spaces. */
export interface DataProfile {
  maxItems: number;
  /** Whether the held-out events are later than the training events. */
  future?: boolean;
  /** Whether transitions between items differ from their co-occurrences. */
  sequential?: boolean;
  /** Whether users have repeat purchases. */
  repeats?: boolean;
  /** In days, if time-decayed counts predict better than all-time counts. */
  halfLife?: number;
}

/** What `auto` searches or, for a method that predicts ratings, what `ensemble` blends. */
export type GetSearchSpaces = (data: TrainingSet, profile: DataProfile) => SearchSpace[];

/** The exports of a method's `fit.ts`. */
export interface Fitter<Options = Hyperparameters> {
  fit: Fit<Options>;
  fitAll?: FitAll<Options>;
  getSearchSpaces?: GetSearchSpaces;
  /** The search for unset `options` whose default cannot be derived from the data's shape. */
  getTuningSpace?(data: TrainingSet, options: Options): SearchSpace | undefined;
}

/** An entry of the registry of methods. */
export interface Method<D extends OptionDeclarations = OptionDeclarations> extends MethodDeclaration<D> {
  load(): Promise<Fitter>;
}

export const createMethod = <D extends OptionDeclarations>(
  declaration: MethodDeclaration<D>,
  load: () => Promise<Fitter<OptionValues<D>>>,
): Method<D> => ({ ...declaration, load: load as Method['load'] });

/** A model that another tool trained. */
export interface ImportedModel extends Pick<Dataset, 'items' | 'catalog'> {
  raterCounts: Uint32Array;
  info: Pick<ModelInfo, 'method' | 'options' | 'kind' | 'predictsRatings'>;
  /** Builds a model that holds nothing about any item outside `retainedItems`. */
  buildModel(retainedItems: Uint32Array): Promise<Fitted>;
}

/** The queries to score: consecutive training users, or histories to fold in. */
export interface QueryBatch {
  /**
   * One row per query, with the ratings that the method would be trained on. It may be a `sliceSparse`. Fold-in and
   * explanations get `values`, with NaN for an entry without a rating. Batches of training users get none.
   */
  history: Sparse;
  /** The index of the first training user. Absent for fold-in. */
  firstUser?: number;
  /**
   * The entries of `history` with their weights, unless all are 1. A view or an old event has a lower weight. Scorers
   * that sum over the history read it instead of `history`.
   */
  weightedHistory?: Sparse;
  /** The order of the history's events, if the data has one. */
  getTimeline?(): Timeline | undefined;
  /** If true, the scores of the history's own items will not be read. */
  excludesSeen?: boolean;
}

/** One row for each of `items`: its contribution, in a history, to the score of every item. */
export type GetItemWeights = (job: Job, items: ArrayLike<number>) => Scores;

export interface Scorer {
  /** Queries × items, as a recipe that is evaluated only as far as its consumer needs. */
  computeScores(job: Job, queries: QueryBatch): Promise<Scores>;
  /**
   * The same scores for each query's own `candidates` (queries × items, rows in any order), each at its entry's offset.
   * Terms that are products of vectors read only the candidates' vectors. Other terms compute full rows in batches.
   */
  scorePairs(job: Job, queries: QueryBatch, candidates: Sparse): Promise<Float32Array>;
  computeItemSimilarities: Similarity;
  /** If true, scores do not depend on the history, so they also apply to an empty one. */
  isNonPersonalized?: boolean;
  /** The scores with the popularity penalty of Lecron and Fouss's Eq. 18, if the format has it. */
  computePenalizedScores?(job: Job, queries: QueryBatch): Promise<Scores>;
  /** Present if scores are linear in the history. */
  getItemWeights?: GetItemWeights;
  /** Whether the model was fitted to explicit ratings. Its inspector then has `predictRatings`. */
  predictsRatings?: boolean;
}

/** What a format implements. `openScorer` derives `scorePairs` from `computeScores`, so the two cannot disagree. */
export type ScorerDefinition = Omit<Scorer, 'scorePairs'>;

/** A scorer with what it was opened from, which is the input of inspection. */
export interface OpenedScorer<F extends Fitted = Fitted> extends Scorer {
  fitted: F;
  context: ServingContext;
  /** The results of `context.openMember`, in the order of the calls. */
  members: OpenedScorer[];
}

/** All items that a model serves: the trained ones, and then the new ones, whose rater count is 0. */
export interface ServedItems extends Pick<Dataset, 'items' | 'catalog'> {
  raterCounts: Uint32Array;
  /** Lives as long as the model. */
  scope: Scope;
}

export interface ServingContext {
  /** Lives as long as the model, and owns its `lazy` arrays. */
  scope: Scope;
  /** Each item's number of users with a positive rating. */
  raterCounts: Uint32Array;
  /** The attributes of those items. Only content-based formats need it. */
  catalog?: Catalog;
  /** Set for the root of a served model, whose content mix covers these. */
  servedItems?: ServedItems;
  openMember(member: Fitted): OpenedScorer;
}

/** What a `scorer.ts` exports. It must defer expensive work with `lazy`. */
export type OpenScorer<F extends Fitted> = (fitted: F, context: ServingContext) => ScorerDefinition;
