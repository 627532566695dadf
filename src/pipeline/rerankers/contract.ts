/** Stage 4, re-ranking: applies business rules and list-level objectives to the ranked candidates. */
import type { Scores } from '../../linalg/scores/scores.ts';
import type { OptionDeclarations, OptionValues } from '../../options.ts';
import type { Job } from '../../runtime/job.ts';
import type { ScoreLayer } from '../candidates/score-generator.ts';
import type { ListQueries } from '../queries.ts';
import type { ServedModel } from '../served-model.ts';
import type { ScoredItem } from '../top-k.ts';

type Awaitable<T> = T | Promise<T>;

/** The query of one list. */
export interface RerankQuery<Config> {
  model: ServedModel;
  /** The result of the re-ranker's `resolveConfig`. */
  config: Config;
  /** The batch, and this query's row in it. */
  queries: ListQueries;
  row: number;
  /** Whether the list may contain the query's `seenItems`. */
  includeSeen?: boolean;
  /** Set if the candidates are a later page, retrieved because the list was still short. */
  isRefill: boolean;
  /**
   * Retrieves and ranks this query's candidates among the items whose byte in `blockedItems` is 0, and applies the
   * earlier re-rankers. Retrieval runs once per batch for each distinct array, so pass one from `config`.
   */
  retrieveExcept(blockedItems: Uint8Array): Promise<ScoredItem[]>;
}

export interface PinnedItem extends ScoredItem {
  /** 1-based. By default the first free position. */
  position?: number;
}

/** A rule's state for one list. `fillList` consults all constraints for each item, so they hold simultaneously. */
export interface ListConstraint {
  /** Selected before any other candidate, if every constraint allows them. */
  pinnedItems?: PinnedItem[];
  /** Must stay false for an item once it is false. */
  isAllowed?(item: number): boolean;
  /** Returns the items for which `isAllowed` is false, so that a refill skips them. */
  listRejectedItems?(): number[][];
  /** Subtracted from the item's relevance, which is 1 for the best candidate and ½ for the first beyond `count`. */
  getPenalty?(item: number): number;
  /** Called when `item` is added to the list. */
  recordSelection?(item: number): Awaitable<void>;
}

/** Most re-rankers need only `options`, `resolveConfig` and `rerankItems`. */
export interface Reranker<Options extends OptionDeclarations = OptionDeclarations, Config = unknown> {
  /** They become options of the list calls and of `evaluate`, and flags of the command. */
  options: Options;
  /** Runs once per call. Returns `query.config`, or undefined or false to skip this re-ranker. */
  resolveConfig(options: OptionValues<Options>, model: ServedModel): Config | undefined | false;
  /** Reorders or drops `candidates`, which come best first. If too few remain, it is called again with the next page. */
  rerankItems?(job: Job, candidates: ScoredItem[], query: RerankQuery<Config>): Awaitable<ScoredItem[]>;
  /** For a rule that depends on the items already in the list. Constraints apply after every `rerankItems`. */
  createConstraints?(job: Job, query: RerankQuery<Config>): Awaitable<ListConstraint[]>;
  /** The number of candidates to retrieve for a list of `count` items. By default 4 × `count`. */
  getCandidateCount?(count: number, config: Config): number;
  /** Replaces the model's scores in some rows before retrieval. */
  overrideScores?(job: Job, queries: ListQueries, config: Config): Promise<ScoreLayer | undefined>;
  /** Transforms the scores of every row before retrieval, so that an item can rise from any rank. */
  transformScores?(job: Job, scores: Scores, config: Config): Scores;
  /** Set if it does not apply to lists of similar items. */
  requiresUser?: boolean;
}

/** Infers the types of the options and of `query.config`. */
export const defineReranker = <Options extends OptionDeclarations, Config>(
  reranker: Reranker<Options, Config>,
): Reranker => reranker as Reranker;
