import type { CallOptions, History, Id, Item, Kind, Recommendation } from './common.ts';
import type { Note } from './note.ts';
import type { FileSource } from './ratings.ts';

/** Steering away from popular items. */
export interface PenaltyOptions {
  /** The paper's nᵤ: the fraction of users who are steered, least mainstream first. Default 0. */
  penalizedShare?: number;
  /** `quota` (default) works with every model; `paper` is Eq. 18, in the user formulation. */
  penalty?: 'quota' | 'paper';
  /** The fraction of a list's popular slots that the quota gives to other items. Default 0.5. */
  strength?: number;
  /** How many items count as popular. Default 100, and at most a tenth of the catalog. */
  popularCount?: number;
}

type Value = string | number | boolean;

/** By attribute: a value, any of several, or a range. An item without a value meets only `not`. */
export type Conditions = Record<
  string,
  Value | readonly Value[] | { min?: number; max?: number; not?: Value | readonly Value[] }
>;

/** Multiplies the scores of the items that meet `where`, or of `items`. */
export interface Boost {
  where?: Conditions;
  items?: readonly Id[];
  by: number;
}

/** A site's own rules. They all hold at once. */
export interface RuleOptions {
  /** Lists only the items that meet these conditions. */
  where?: Conditions;
  /** By attribute: the maximum number of items in a list that share a value. */
  maxPer?: Record<string, number>;
  /** Raises or lowers the scores of some items. */
  boost?: Boost | readonly Boost[];
  /** Items that lead the list, or stand at a position counted from 1, if the other rules allow them. */
  pin?: readonly (Id | { item: Id; position?: number })[];
  /** From 0 (default) to 1: the penalty for similarity to the items ranked above (MMR). */
  diversity?: number;
  /** List one variant of each product, where the catalog names their parent. Default true. */
  collapseVariants?: boolean;
}

export interface FilterOptions extends CallOptions, RuleOptions {
  /** The length of a list. Default 10. */
  count?: number;
  /** Items to leave out. */
  exclude?: readonly Id[];
  /** The only items to choose from. Default: all. */
  only?: readonly Id[];
  /** Only items in this category, or in any of these. */
  category?: string | readonly string[];
}

export interface ListOptions extends FilterOptions, PenaltyOptions {
  /** Also list items that the user already has, for repeat purchases. Default false. */
  includeSeen?: boolean;
}

export interface VisitorOptions extends ListOptions {
  /** Called with the history's unknown items. Without it, a history of only unknown items is an error. */
  onUnknown?: (items: string[]) => void;
}

/** One list per key. List `k` fills `indices` and `scores` from `k * count`, for `lengths[k]` entries. */
export interface Lists {
  count: number;
  lengths: Uint32Array;
  /** Indices into `items`; -1 past the end of a short list. */
  indices: Int32Array;
  scores: Float32Array;
  items: string[];
  /** Beside `items`, where the data has titles. */
  titles?: (string | undefined)[];
}

export interface UserLists extends Lists {
  users: string[];
}

/** The paper's Fig. 2, at every step of nᵤ. */
export interface PopularityByRank {
  /** The values of nᵤ: 0, 0.01, … 1. */
  steps: number[];
  /** `shares[step][rank - 1]`: the fraction of users who are shown a popular item there. */
  shares: number[][];
  /** The popular items, most rated first. */
  popular: string[];
}

export interface Contribution extends Item {
  /** What having this item adds to the score. */
  contribution: number;
  /** Where the model uses the catalog: the words and categories that the two items share, the most telling first. */
  shared?: string[];
}

/** Row `k` of the vectors starts at `k * dimensions`. A user's list is ordered by their vector · the item's + its bias. */
export interface Embeddings {
  dimensions: number;
  items: string[];
  itemVectors: Float32Array;
  itemBiases: Float32Array;
  /** Empty in a model that was saved without its users. */
  users: string[];
  userVectors: Float32Array;
  /** False where content adds to the scores, and for a blend: the vectors are those of its leading member that has any, and give only that member's lists. */
  exact: boolean;
}

export interface Prediction {
  rating: number;
  /** True where the user or the item is unknown, so that only averages were used. */
  baseline: boolean;
}

export interface Predictions {
  ratings: Float32Array;
  /** 1 where the prediction is a baseline. */
  baseline: Uint8Array;
}

/** A candidate that `auto` tried, or a member of an ensemble. */
export interface MemberReport {
  method: string;
  options: Record<string, unknown>;
  /** Set where it was asked with the latest items weighed most: by their order, or by their age in days. */
  recency?: 'steps' | 'days';
  /** Set where sparse weights stand in for it in a published file. */
  unpublished?: boolean;
  /** NDCG@20 for `auto`, RMSE for `ensemble`, on held-out training ratings. */
  validation: number;
  /** Its weight in the result; 0 if it was not chosen. */
  weight: number;
}

/** What `auto` learned beside its members' weights. */
export interface Tuning {
  /** What it held out: pairs at random, each user's last order, or the latest events. */
  validation: 'random' | 'last' | 'time';
  /** The NDCG@20 of the best sellers there. */
  baseline: number;
  /** Scores are multiplied by these powers of an item's trend and of its number of buyers. */
  trendPower: number;
  popularityPower: number;
  /** The days after which a buyer counts half towards the trend. */
  halfLife?: number;
  /** The logistic regression of buying again, and the weight of its chances. */
  repeats?: { weight: number; coefficients: number[] };
}

/** The privacy constraint of a published file, and its cost in accuracy. */
export interface Protection {
  /** The minimum support: the fewest users behind any pair of items in it. Absent where it holds the best sellers alone. */
  crowd?: number;
  /** Its NDCG@20 for new visitors, as a fraction of the private model's, and how many visitors that was measured on. */
  accuracyKept?: number;
  visitors?: number;
}

/** What a fit found out. Each field is there for the methods that it applies to. */
export interface FitReport {
  /** PCA: the fraction of the variance that the components capture. */
  explainedVariance?: number;
  /** NMF: ‖M − ΦB‖ / ‖M‖ after each iteration. */
  errors?: number[];
  /** Milliseconds spent on each named step. */
  timings?: Record<string, number>;
  members?: MemberReport[];
  /** `auto`: the NDCG@20 of what it chose, on the same held-out ratings as its members'. */
  validation?: number;
  tuning?: Tuning;
  /** `ensemble`: held-out RMSE with the first 1, 2, … members, and with biases alone. */
  blend?: { rmse: number[]; baseline: number };
}

/** What `train` was asked for. The option `from` follows this, whatever a published file fell back to. */
export interface TrainingRequest {
  method: string;
  /** The options that were given or have a fixed default, and none that was chosen from the data. */
  options: Record<string, unknown>;
  /** The number of interactions on which the other options were last chosen. */
  tunedInteractions: number;
}

export interface ModelInfo extends FitReport {
  method: string;
  /** Every option as it was used, defaults included. */
  options: Record<string, unknown>;
  /** Absent only from a model that was just imported. */
  request?: TrainingRequest;
  /** The number of user-item pairs in the training data. */
  interactions?: number;
  kind: Kind;
  /** 0 in a model that was saved without its users. */
  users: number;
  items: number;
  /** In a model that was saved without its users: how many items it lacks. */
  itemsLeftOut?: number;
  protection?: Protection;
  predictsRatings: boolean;
  notes: string[];
}

export interface SaveOptions extends CallOptions {
  /** Keep the users' ids, histories and vectors. For private use only. Default false. */
  includeUsers?: boolean;
  /** Leave out items with fewer raters. Default 5. `includeUsers` keeps every item. */
  minRaters?: number;
  /** The maximum size of a published file. Its weakest weights are dropped to fit. Default: no limit. */
  maxBytes?: number;
  /** The catalog's columns that a published file holds beside the title, category, link and image. */
  attributes?: readonly string[];
  /** Called with notes on what was left out or converted. The loaded model has them in `info.notes`. */
  onNotes?: (notes: string[]) => void;
  /** Called with the same notes, with their codes and remedies as data. */
  onCodedNotes?: (notes: Note[]) => void;
}

export interface Model {
  readonly info: ModelInfo;
  /**
   * A list for a user of the training data.
   * @param user The user's id.
   * @param options The length, filters and rules of the list.
   */
  recommend(user: Id, options?: ListOptions): Promise<Recommendation[]>;
  /**
   * A list for a new visitor, by fold-in. An empty history gets the trending items.
   * @param history The visitor's items or events, oldest first.
   * @param options The length, filters and rules of the list.
   */
  recommendFor(history: History, options?: VisitorOptions): Promise<Recommendation[]>;
  /**
   * Completes a cart: from orders where the data has them, and otherwise as for a visitor.
   * @param items The items in the cart.
   * @param options The length, filters and rules of the list.
   */
  boughtTogether(items: readonly Id[], options?: VisitorOptions): Promise<Recommendation[]>;
  /**
   * The items that sell most now, or without times, the best sellers.
   * @param options The length, filters and rules of the list.
   */
  trending(options?: ListOptions): Promise<Recommendation[]>;
  /**
   * Every user's list.
   * @param options The length, filters and rules of the lists.
   */
  recommendAll(options?: ListOptions): Promise<UserLists>;
  /**
   * How often a popular item is shown at each rank, for each value of `penalizedShare`.
   * @param options As for `recommendAll`. `count` defaults to 20.
   */
  popularityByRank(options?: Omit<ListOptions, 'penalizedShare'>): Promise<PopularityByRank>;
  /**
   * The smallest `penalizedShare` at which this user or visitor is steered.
   * @param userOrHistory A user's id, or a visitor's history.
   */
  steeredFrom(userOrHistory: Id | History): Promise<number>;
  /**
   * The ids of the popular items, most rated first.
   * @param options `popularCount`, as for a list.
   */
  popularItems(options?: { popularCount?: number }): Promise<string[]>;
  /**
   * The items most similar to one item.
   * @param item The item's id.
   * @param options The length, filters and rules of the list.
   */
  similarItems(item: Id, options?: FilterOptions): Promise<Recommendation[]>;
  /**
   * Every item's similar items: list `k` belongs to `items[k]`.
   * @param options The length, filters and rules of the lists.
   */
  similarItemsAll(options?: FilterOptions): Promise<Lists>;
  /**
   * The users most similar to one user.
   * @param user The user's id.
   * @param options `count` defaults to 10.
   */
  similarUsers(
    user: Id,
    options?: CallOptions & { count?: number },
  ): Promise<{ user: string; score: number }[]>;
  /**
   * What each item of a history contributes to an item's score, largest first.
   * @param userOrHistory A user's id, or a visitor's history.
   * @param item The item whose score is explained.
   * @param options Cancellation, progress and threads.
   */
  explain(userOrHistory: Id | History, item: Id, options?: CallOptions): Promise<Contribution[]>;
  /**
   * Predicts one rating. The method must have `predictsRatings`.
   * @param userOrHistory A user's id, or a visitor's history.
   * @param item The item's id.
   * @param options Cancellation, progress and threads.
   */
  predict(userOrHistory: Id | History, item: Id, options?: CallOptions): Promise<Prediction>;
  /**
   * Predicts a rating for each pair, in order.
   * @param pairs The users and items.
   * @param options Cancellation, progress and threads.
   */
  predict(pairs: readonly { user: Id; item: Id }[], options?: CallOptions): Promise<Predictions>;
  /**
   * Each NMF component as its highest-weighted items. Empty for other models.
   * @param options `count`, the number of items per component, defaults to 10.
   */
  components(options?: { count?: number }): Promise<Recommendation[][]>;
  /**
   * The vectors of a factor model. Other models reject the call.
   * @param options Cancellation, progress and threads.
   */
  embeddings(options?: CallOptions): Promise<Embeddings>;
  /**
   * A new model with today's products, stock and prices, without training. This one is unchanged.
   * @param source The catalog's files or records.
   * @param options Cancellation, progress and threads.
   */
  withCatalog(source: FileSource | readonly (FileSource | object)[], options?: CallOptions): Promise<Model>;
  /**
   * Returns a model file, which is safe to publish unless `includeUsers` is set.
   * @param options What the file holds, and its maximum size.
   */
  save(options?: SaveOptions): Promise<Uint8Array>;
  /** Frees the model's memory in the worker. Garbage collection also does, but later. */
  dispose(): Promise<void>;
}
