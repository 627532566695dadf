import { type Comparison, computeDifference } from '../../index.ts';
import { BASELINE, type Entry } from './results.ts';

/**
 * Pairs each method, as it finishes, with the baseline and with the best method so far. That covers the two pairs of
 * any verdict, in any order of methods, and retains the per-user results of only two.
 */
export class NdcgPairing {
  private baseline?: { method: string; result: Comparison };
  private best?: { method: string; result: Comparison };

  /** `result` has `perUser`. Returns the fields of the entry to store, which omit it. */
  addResult(method: string, result: Comparison): Pick<Entry, 'result' | 'ndcgDifferences'> {
    const differences = [this.baseline, this.best].flatMap((other) =>
      other ? [[other.method, computeDifference(result, other.result).ndcg]] : [],
    );
    if (method === BASELINE) this.baseline = { method, result };
    else if (!this.best || result.ndcg > this.best.result.ndcg) this.best = { method, result };
    return { result: { ...result, perUser: undefined }, ndcgDifferences: Object.fromEntries(differences) };
  }
}
