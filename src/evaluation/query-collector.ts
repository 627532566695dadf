/** Accumulates everything that is reported about one split, from any producer of lists. */
import type { RatingMatrix } from '../data/dataset.ts';
import type { Evidence, ListMetrics, Metrics, NewItemMetrics, PerUserResults } from '../types/evaluation.ts';
import { BeyondAccuracyMetrics } from './beyond-accuracy.ts';
import { BreakdownCollector, type BreakdownSums } from './breakdown.ts';
import { computeFullNdcg, QUERY_METRICS, RankingMetrics } from './metrics.ts';
import { TableBuilder } from './per-user.ts';
import type { Cutoffs } from './report-options.ts';

/** No array is retained, so each may be a view of a job's memory. */
export interface QueryResult {
  /** The id of the user or session. Queries that share it are one cluster in standard errors and paired tests. */
  user: string;
  historyLength: number;
  /** Best first. It may be padded with −1. */
  list: Int32Array;
  /** Sorted. If it is empty, the list counts only toward coverage, popular share, novelty and diversity. */
  heldOut: Uint32Array;
  /** The ranks of `heldOut` in the full ranking, with −1 for unranked items. Pass it for all tested queries or none. */
  ranks?: Int32Array;
  /** The cold items of `heldOut` that the model can rank. */
  coldHeldOut?: Uint32Array;
}

export interface SplitScores extends Pick<Evidence, 'curve' | 'cutoffs'> {
  /** `ndcgFull` needs `ranks`, and the measures of variety need the training data. */
  metrics: ListMetrics & Partial<Metrics>;
  newItems?: NewItemMetrics;
  breakdown?: BreakdownSums;
  perUser: PerUserResults;
}

/** The metrics of the first `count` items of each list. */
class CutoffCollector {
  readonly ranking: RankingMetrics;
  private readonly variety?: BeyondAccuracyMetrics;

  constructor(
    readonly count: number,
    popularMask: Uint8Array,
    train?: RatingMatrix,
  ) {
    this.ranking = new RankingMetrics(count, popularMask);
    this.variety = train && new BeyondAccuracyMetrics(train);
  }

  /** Returns the part of `list` that was evaluated. */
  addList(list: Int32Array, heldOut: Uint32Array, onHit?: (item: number) => void): Int32Array {
    const prefix = list.length > this.count ? list.subarray(0, this.count) : list;
    this.ranking.addList(prefix, heldOut, onHit);
    this.variety?.addList(prefix);
    return prefix;
  }

  get means(): SplitScores['metrics'] {
    const { ranking, variety } = this;
    return { ...ranking.means, ...(variety && { popularShare: ranking.popularShare, ...variety.means }) };
  }
}

export class QueryCollector {
  private readonly main: CutoffCollector;
  /** One for each of `cutoffs`. It may include `main`. */
  private readonly cutoffs: CutoffCollector[];
  private readonly coldItems: RankingMetrics;
  private coldTestedCount = 0;
  private readonly breakdown?: BreakdownCollector;
  private readonly table: TableBuilder;
  private hasRanks = false;

  /** `popularMask`, `train` and the queries share their item indices. */
  constructor({ count, cutoffs = [] }: Cutoffs, popularMask: Uint8Array, train?: RatingMatrix) {
    this.main = new CutoffCollector(count, popularMask, train);
    this.cutoffs = cutoffs.map((cutoff) =>
      cutoff === count ? this.main : new CutoffCollector(cutoff, popularMask, train),
    );
    this.coldItems = new RankingMetrics(count, new Uint8Array());
    this.breakdown = train && new BreakdownCollector(train.byItem);
    const cutoffColumns = cutoffs.flatMap((cutoff) => QUERY_METRICS.map((metric) => `${metric}@${cutoff}`));
    this.table = new TableBuilder([
      'historyLength',
      'tested',
      ...QUERY_METRICS,
      'ndcgFull',
      ...cutoffColumns,
    ]);
  }

  addQuery({ user, historyLength, list, heldOut, ranks, coldHeldOut }: QueryResult): void {
    const { main, cutoffs, breakdown, table } = this;
    const prefix = main.addList(list, heldOut, breakdown?.addHit);
    for (const cutoff of cutoffs) if (cutoff !== main) cutoff.addList(list, heldOut);
    if (coldHeldOut?.length) {
      this.coldItems.addList(list, coldHeldOut);
      this.coldTestedCount += coldHeldOut.length;
    }
    if (heldOut.length === 0) return;
    breakdown?.addQuery(historyLength, prefix, heldOut, main.ranking.lastScores);
    this.hasRanks = ranks !== undefined;
    table.addRow(user);
    table.addCell(historyLength);
    table.addCell(heldOut.length);
    table.addCells(main.ranking.lastScores);
    table.addCell(ranks ? computeFullNdcg(ranks) : NaN);
    for (const { ranking } of cutoffs) table.addCells(ranking.lastScores);
  }

  summarize(): SplitScores {
    const { main, cutoffs, breakdown, coldTestedCount: tested } = this;
    const perUser = this.table.build();
    if (!this.hasRanks) delete perUser.ndcgFull;
    if (!breakdown) delete perUser.historyLength;
    const fullSum = perUser.ndcgFull?.reduce((sum, value) => sum + value, 0);
    const full = fullSum === undefined ? {} : { ndcgFull: fullSum / perUser.user.length };
    const cold = this.coldItems.means;
    return {
      metrics: { ...main.means, ...full },
      curve: main.ranking.curve,
      cutoffs: cutoffs[0] && Object.fromEntries(cutoffs.map(({ count, means }) => [count, means])),
      newItems:
        tested > 0 ? { recall: cold.recall, ndcg: cold.ndcg, hitRate: cold.hitRate, tested } : undefined,
      breakdown: breakdown?.sums,
      perUser,
    };
  }
}
