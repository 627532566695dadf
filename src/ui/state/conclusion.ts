import type { Comparison, Difference } from '../../index.ts';
import { counted, integer, percent } from '../format.ts';
import type { Entry } from './results.ts';

export interface Evaluated extends Pick<Entry, 'method' | 'label' | 'ndcgDifferences'> {
  result: Pick<Comparison, 'ndcg' | 'ndcgError' | 'tested'>;
}

export interface Conclusion<T> {
  headline: string;
  detail: string;
  /** Only where it is ahead of the best-seller list by more than the noise. */
  winner?: T;
}

/** Fewer hidden ratings than this cannot tell methods apart. */
const ENOUGH_TESTED = 100;

const SIGNIFICANCE_LEVEL = 0.05;

/** Returns `a` − `b` from whichever entry holds it, or undefined if the comparison was stored without pairing. */
function findDifference(a: Evaluated, b: Evaluated): Difference | undefined {
  const reversed = b.ndcgDifferences?.[a.method];
  return reversed
    ? { mean: -reversed.mean, low: -reversed.high, high: -reversed.low, pValue: reversed.pValue }
    : a.ndcgDifferences?.[b.method];
}

interface Lead {
  /** `unknown`: unpaired standard errors can show that a lead is real, but not that it is noise. */
  status: 'significant' | 'noise' | 'unknown';
  /** A sentence with a leading space, or empty. */
  text: string;
}

const formatPoints = (value: number): string => {
  const points = 100 * Math.abs(value);
  return `${value < 0 ? '−' : ''}${points > 0 && points < 0.1 ? points.toPrecision(1) : points.toFixed(1)}`;
};

/** Tests the lead of `leader` over `other`. `subject` starts the sentence that describes it. */
function assessLead(leader: Evaluated, other: Evaluated, subject: string): Lead {
  const difference = findDifference(leader, other);
  if (!difference) {
    const [a, b] = [leader.result, other.result];
    return a.ndcg - b.ndcg > 2 * Math.hypot(a.ndcgError, b.ndcgError)
      ? { status: 'significant', text: '' }
      : {
          status: 'unknown',
          text: ` ${subject} may or may not be real. Compare again to test it user by user.`,
        };
  }
  const { mean, low, high, pValue } = difference;
  const interval = Number.isFinite(low)
    ? `95% interval: ${formatPoints(low)} to ${formatPoints(high)}`
    : 'too few users were tested';
  const size = `${formatPoints(mean)} points (${interval})`;
  return pValue < SIGNIFICANCE_LEVEL
    ? { status: 'significant', text: ` ${subject} is clear: ${size}.` }
    : { status: 'noise', text: ` ${subject} is within the noise: ${size}.` };
}

/** What the NDCG of each method, beside that of a best-seller list, means in plain words. */
export function conclude<T extends Evaluated>(baseline: Evaluated, methods: readonly T[]): Conclusion<T> {
  const [best, second] = methods.toSorted((a, b) => b.result.ndcg - a.result.ndcg);
  const { ndcg, tested } = baseline.result;
  if (tested < ENOUGH_TESTED)
    return {
      headline: 'The data is too thin to tell the methods apart.',
      detail: `Only ${counted(tested, 'hidden item')} could be tested. It takes at least ${ENOUGH_TESTED}.`,
    };
  const figures = `For hits near the top (NDCG), “${best.label}” scores ${percent(best.result.ndcg, 1)} of what perfect lists would, and the best-seller list ${percent(ndcg, 1)}.`;
  const isBehind = best.result.ndcg < ndcg;
  const { status, text } = isBehind
    ? assessLead(baseline, best, 'That difference')
    : assessLead(best, baseline, 'That difference');
  const detail = figures + text;
  if (status === 'unknown') return { headline: 'These saved results are too close to call.', detail };
  if (status === 'noise') return { headline: 'No method clearly beats a best-seller list here.', detail };
  if (isBehind) return { headline: 'A best-seller list does best here.', detail };
  const runnerUp = second ? assessLead(best, second, `Its lead over “${second.label}”`).text : '';
  return {
    headline: `“${best.label}” ${gain(best.result.ndcg / ndcg)}.`,
    detail: detail + runnerUp,
    winner: best,
  };
}

export function whoWasTested({ tested, testedUsers, untestedUsers }: Comparison): string {
  return `That tested ${integer(testedUsers)} of ${counted(testedUsers + untestedUsers, 'user')}, on ${counted(tested, 'hidden item')}.`;
}

function gain(ratio: number): string {
  if (!Number.isFinite(ratio)) return 'finds hidden items where a best-seller list finds none';
  return ratio < 1.5
    ? `scores ${percent(ratio - 1)} higher than a best-seller list`
    : `scores ${ratio.toFixed(1)} times as high as a best-seller list`;
}
