/** The fixed sequence behind every list: candidate generation, feature extraction, ranking and re-ranking. */
import { cacheSingleRow, type Scores, type TopK } from '../linalg/scores/scores.ts';
import type { Job } from '../runtime/job.ts';
import type { CandidateGenerator } from './candidates/contract.ts';
import { computeModelLayers, createScoreGenerator, type ScoreLayer } from './candidates/score-generator.ts';
import type { FeatureExtractor } from './features/contract.ts';
import { featureExtractors } from './features/registry.ts';
import type { ListQueries } from './queries.ts';
import type { Ranker } from './rankers/contract.ts';
import { createLinearRanker } from './rankers/linear.ts';
import type { ListRequest } from './request.ts';
import { rerankLists, type ActiveReranker } from './rerankers/rerank-lists.ts';
import type { ServedModel } from './served-model.ts';
import { selectBestCandidates } from './top-k.ts';

/** The minimum number of candidates when the ranker has more features than the generator's score, and so reorders them. */
const MIN_RANKER_CANDIDATES = 100;

/** The result of stage 1 for one batch. */
export interface Retrieval {
  generator: CandidateGenerator;
  candidates: TopK;
}

/** The stages for one model and one request. It can run any number of query batches. */
export class Pipeline {
  /** The length of a full list, and the number of candidates for one. Neither exceeds the number of items. */
  readonly count: number;
  readonly candidateCount: number;
  private readonly extractors: FeatureExtractor[];
  private readonly ranker: Ranker;
  private readonly rerankers: ActiveReranker[];
  /** Those of `rerankers` that act after the ranker. */
  private readonly listRerankers: ActiveReranker[];

  constructor(
    job: Job,
    readonly model: ServedModel,
    readonly request: ListRequest,
  ) {
    this.extractors = featureExtractors.map(({ create }) => create(model));
    const featureNames = this.extractors.flatMap((extractor) => extractor.featureNames);
    const weights = Object.assign({}, ...featureExtractors.map(({ weights }) => weights));
    this.ranker = createLinearRanker(featureNames, weights);
    this.rerankers = job.engine.rerankers.flatMap((reranker) => {
      const isApplicable = !(reranker.requiresUser && request.isItemQuery);
      const config = isApplicable && reranker.resolveConfig(request, model);
      return config === undefined || config === false ? [] : { ...reranker, config };
    });
    this.listRerankers = this.rerankers.filter(
      (reranker) => reranker.rerankItems ?? reranker.createConstraints,
    );
    const count = (this.count = Math.min(request.count, model.items.length));
    const counts = this.listRerankers.map(
      (reranker) => reranker.getCandidateCount?.(count, reranker.config) ?? 4 * count,
    );
    if (featureNames.length > 1) counts.push(MIN_RANKER_CANDIDATES);
    this.candidateCount = Math.min(Math.max(count, ...counts), model.items.length);
  }

  /** Runs all four stages, or the last three on `retrieval`. Returns a list of `count` items for each query. */
  async createLists(job: Job, queries: ListQueries, retrieval?: Retrieval): Promise<TopK> {
    const { model, request: filter, listRerankers: rerankers, rankCandidates, count } = this;
    const { generator, candidates } = retrieval ?? (await this.retrieveCandidates(job, queries));
    if (rerankers.length === 0) return rankCandidates(job, queries, candidates, count);
    const ranked = await rankCandidates(job, queries, candidates);
    return rerankLists(job, { model, queries, filter, rerankers, ranked, generator, rankCandidates }, count);
  }

  /** Returns the model's scores for the whole catalog, with the re-rankers' overrides. */
  async computeScoreLayers(job: Job, queries: ListQueries): Promise<ScoreLayer[]> {
    const excludesSeen = !this.request.includeSeen;
    const layers = await computeModelLayers(job, this.model, { ...queries, excludesSeen });
    for (const reranker of this.rerankers) {
      const layer = await reranker.overrideScores?.(job, queries, reranker.config);
      if (layer) layers.push(layer);
    }
    return layers;
  }

  /**
   * Stage 1.
   * @param layers The scores to retrieve by. By default `computeScoreLayers`.
   * @param selected The filtered top `candidateCount` of `layers`, if the caller has it. Unused if scores are transformed.
   */
  async retrieveCandidates(
    job: Job,
    queries: ListQueries,
    layers?: ScoreLayer[],
    selected?: TopK,
  ): Promise<Retrieval> {
    layers ??= await this.computeScoreLayers(job, queries);
    // Re-rankers may retrieve again, so a single query's scores are computed only once.
    if (queries.history.rows === 1 && this.listRerankers.length > 0)
      layers = [{ scores: await cacheSingleRow(job, layers.at(-1)!.scores) }];
    const transformers = this.rerankers.filter((reranker) => reranker.transformScores);
    const transformScores = (scores: Scores): Scores =>
      transformers.reduce(
        (scores, reranker) => reranker.transformScores!(job, scores, reranker.config),
        scores,
      );
    const generator = createScoreGenerator(
      layers.map(({ scores, rows }) => ({ scores: transformScores(scores), rows })),
    );
    if (selected && transformers.length === 0) return { generator, candidates: selected };
    const candidates = await generator.generateCandidates(job, queries, this.candidateCount, this.request);
    return { generator, candidates };
  }

  /** Stages 2 and 3. Returns each query's best `count` candidates by the ranker's scores. */
  private readonly rankCandidates = async (
    job: Job,
    queries: ListQueries,
    candidates: TopK,
    count = candidates.count,
  ): Promise<TopK> => {
    const features = [];
    for (const extractor of this.extractors)
      features.push(...(await extractor.extractFeatures(job, queries, candidates)));
    const scores = await this.ranker.scoreCandidates(job, features);
    return selectBestCandidates({ ...candidates, scores }, count);
  };
}
