/** Stage 1, candidate generation: retrieves a few items per query from the whole catalog. */
import type { TopK } from '../../linalg/scores/scores.ts';
import type { Job } from '../../runtime/job.ts';
import type { ListQueries } from '../queries.ts';

/** Applied during retrieval, so that filtered lists are still full. */
export interface CandidateFilter {
  /** One byte per item, in the WebAssembly memory, set for the items that no list may contain. */
  blockedItems?: Uint8Array;
  /** Whether a query's `seenItems` may be candidates. */
  includeSeen?: boolean;
  /** Truncates each list at its first score of 0, for similarities: such items are unrelated, and ordered only by id. */
  endsAtZero?: boolean;
}

/** A generator serves one batch of queries, so that repeated retrievals share its work. */
export interface CandidateGenerator {
  /** Returns up to `count` items for each query, best first, with the generator's scores. */
  generateCandidates(job: Job, queries: ListQueries, count: number, filter: CandidateFilter): Promise<TopK>;
  /** Returns the generator for the batch that holds only the query in `row`. It refills that query's list. */
  narrowToQuery(job: Job, row: number): Promise<CandidateGenerator>;
}
