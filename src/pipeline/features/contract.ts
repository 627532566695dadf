/** Stage 2, feature extraction: describes each (query, candidate) pair by numbers. */
import type { TopK } from '../../linalg/scores/scores.ts';
import type { Job } from '../../runtime/job.ts';
import type { ListQueries } from '../queries.ts';
import type { ServedModel } from '../served-model.ts';

/** One column per feature, aligned with `candidates.indices`. Values at its padding (index −1) are ignored. */
export type Features = Float32Array[];

export interface FeatureExtractor {
  featureNames: string[];
  /** Returns a column for each of `featureNames`. */
  extractFeatures(job: Job, queries: ListQueries, candidates: TopK): Features | Promise<Features>;
}

/** Runs once per list call, so it must not scan the catalog. */
export type CreateFeatureExtractor = (model: ServedModel) => FeatureExtractor;
