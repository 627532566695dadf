/** Stage 3, ranking: combines each candidate's features into its score. */
import type { Job } from '../../runtime/job.ts';
import type { Features } from '../features/contract.ts';

export interface Ranker {
  /** Returns one score per candidate, aligned with the columns of `features`. */
  scoreCandidates(job: Job, features: Features): Float32Array | Promise<Float32Array>;
}
