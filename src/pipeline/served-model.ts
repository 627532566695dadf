/** A trained model as serializable data, and the same model opened for serving. */
import { findIdIndex, type Dataset, type RatingMatrix } from '../data/dataset.ts';
import type { EventTable } from '../data/events/event-table.ts';
import type { OpenedScorer, ServedItems } from '../models/contract.ts';
import type { Fitted } from '../models/fitted.ts';
import { getServedItems, openServedScorer, type ScoringModel } from '../models/served-scorer.ts';
import { computeTrend } from '../models/shared/trend.ts';
import type { Job } from '../runtime/job.ts';
import { lazy, type Lazy } from '../runtime/lazy.ts';
import type { Scope } from '../runtime/scope.ts';
import type { ModelInfo } from '../types/model.ts';
import { computeMainstreamness, type Mainstreamness } from './mainstreamness.ts';

export type Histories = Pick<RatingMatrix, 'byUser' | 'values'>;

/** The contents of a model file. A published model has no `users`. */
export interface TrainedModel extends ScoringModel, Pick<Dataset, 'users'> {
  info: ModelInfo;
  seed: number;
  minRating?: number;
  /** The value that marks an interaction without a rating. */
  unrated?: number;
  /** A row for each user, and then for each guest order. Absent from a published model. */
  histories?: {
    allRatings: Histories;
    positives: Histories;
    /** What a rating model was fitted to, where that differs from `allRatings`. */
    explicit?: Histories;
    /** These three describe `positives`. */
    times?: Uint32Array;
    events?: EventTable;
    strengths?: Float32Array;
    anonymous?: RatingMatrix['anonymous'];
  };
  /** In a published model of data with a trend: each item's time-decayed buyer count. */
  trend?: Float32Array;
  /** In a published model of data with orders: the learned model of cart completion. */
  carts?: Fitted;
  /** In a published model: evenly spaced quantiles of the users' ν, ascending. */
  mainstreamnessQuantiles?: Float64Array;
  /** In a published model: the number of popular items, as computed before any item was left out. */
  popularCount?: number;
}

/** Its `items`, `catalog` and `raterCounts` end with the new items, so look an id up with `findItemIndex`. */
export interface ServedModel extends Omit<TrainedModel, keyof ServedItems>, ServedItems {
  trained: TrainedModel;
  scorer: OpenedScorer;
  /** Opens a cart model in `job`, under this model's content mix. */
  getCartScorer(job: Job, carts: Fitted): OpenedScorer;
  mainstreamness: Lazy<Mainstreamness>;
  /** Each item's time-decayed buyer count, or without a trend its rater count. */
  getRecentSales: Lazy<Float32Array | Uint32Array>;
}

/** Whatever serving builds lazily lives in `scope`. */
export function openServedModel(scope: Scope, trained: TrainedModel): ServedModel {
  const servedItems = getServedItems(scope, trained);
  const { raterCounts } = servedItems;
  const { histories } = trained;
  return {
    ...trained,
    ...servedItems,
    trained,
    scorer: openServedScorer(scope, trained, undefined, servedItems),
    getCartScorer: (job, carts) => openServedScorer(job, trained, carts, servedItems),
    mainstreamness: lazy(scope, (job) => computeMainstreamness(job, trained)),
    getRecentSales: lazy(scope, async (job) => {
      const trend = histories
        ? await computeTrend(job, { byUser: histories.positives.byUser, times: histories.times })
        : trained.trend;
      return trend ? Float32Array.from(raterCounts, (_, item) => trend[item] ?? 0) : raterCounts;
    }),
  };
}

/** The index of an item, or −1. */
export function findItemIndex({ trained: { items, newItems } }: ServedModel, id: string): number {
  const newIndex = findIdIndex(newItems?.items ?? [], id);
  return newIndex < 0 ? findIdIndex(items, id) : items.length + newIndex;
}
