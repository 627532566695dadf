/** Matches returns (negative values) to purchases in the sorted event log. */
import { getTypeWeight, getWeightedValue, type EventTable } from '../../data/events/event-table.ts';
import { forEachRow } from '../../data/events/select.ts';
import type { Job } from '../../runtime/job.ts';
import { PREVIOUS } from './staging.ts';

/** A remainder below this fraction of its operand is float32 rounding error, as in 0.1 + 0.2 − 0.3. */
const TOLERANCE = 1e-6;

export const subtractAmount = (value: number, amount: number): number =>
  value - amount > TOLERANCE * value ? value - amount : 0;

/** Order ids increase with time, and 9 precedes 10. */
export const compareOrderIds = (a: string, b: string): number =>
  Number(b[0] === PREVIOUS) - Number(a[0] === PREVIOUS) || a.length - b.length || (a < b ? -1 : 1);

/** Order ids are chronological only within one numbering series, such as the "C" of "C1002". */
export const isSameSeries = (a: string, b: string): boolean =>
  a.replace(/\d+/g, '') === b.replace(/\d+/g, '');

/**
 * Subtracts each return from the latest purchases before it, or else from the earliest after it, in place. Every event
 * with nothing left, returns included, gets value 0 and time 0, so that it has no effect when pairs are merged.
 * `log.orders` holds indices into `orderIds`.
 */
export async function cancelReturns(job: Job, log: EventTable, orderIds: string[]): Promise<void> {
  const { rowOffsets, items, times, orders } = log;
  const getValue = (event: number): number => getWeightedValue(log, event);

  /** Whether `laterEvent` may have happened before `returnEvent`, although it is sorted after it. */
  const mayPrecede = (laterEvent: number, returnEvent: number): boolean => {
    if (times?.[returnEvent] === 0) return true;
    if (times?.[laterEvent] !== times?.[returnEvent]) return false;
    if (!orders || orders[laterEvent] === orders[returnEvent]) return true;
    return !isSameSeries(orderIds[orders[laterEvent]], orderIds[orders[returnEvent]]);
  };

  /**
   * The index in `candidates` of the event to subtract `amount` from. With event types, an equal or else a greater
   * weighted value is preferred: a refund must cancel a purchase, and not the views that followed it.
   */
  const selectCandidate = (candidates: number[], amount: number): number => {
    if (!log.eventTypes) return candidates.length - 1;
    let index = candidates.findLastIndex((event) => Math.abs(getValue(event) - amount) <= TOLERANCE * amount);
    if (index < 0) index = candidates.findLastIndex((event) => getValue(event) > amount);
    return index < 0 ? candidates.length - 1 : index;
  };

  /** Subtracts `amount` from `candidates`, removes those that reach 0, and returns the unmatched amount. */
  const applyReturn = (candidates: number[], amount: number): number => {
    while (amount > 0 && candidates.length > 0) {
      const index = selectCandidate(candidates, amount);
      const [event, value] = [candidates[index], getValue(candidates[index])];
      log.values![event] = subtractAmount(value, amount) / getTypeWeight(log, event);
      if (getValue(event) === 0) candidates.splice(index, 1);
      amount = subtractAmount(amount, value);
    }
    return amount;
  };

  const cancelItemReturns = (events: number[]): void => {
    const purchases = events.filter((event) => getValue(event) > 0);
    const candidates: number[] = [];
    let next = 0;
    const unmatchedAmounts = events
      .filter((event) => getValue(event) < 0)
      .map((event) => {
        while (next < purchases.length && (purchases[next] < event || mayPrecede(purchases[next], event)))
          candidates.push(purchases[next++]);
        return applyReturn(candidates, -getValue(event));
      });
    const latestFirst = purchases.filter((event) => getValue(event) > 0).reverse();
    for (const amount of unmatchedAmounts) applyReturn(latestFirst, amount);
  };

  const cancelRowReturns = (row: number): void => {
    const [start, end] = [rowOffsets[row], rowOffsets[row + 1]];
    const eventsByItem = new Map<number, number[]>();
    for (let event = start; event < end; event++) if (getValue(event) < 0) eventsByItem.set(items[event], []);
    for (let event = start; eventsByItem.size > 0 && event < end; event++)
      eventsByItem.get(items[event])?.push(event);
    for (const events of eventsByItem.values()) cancelItemReturns(events);
    for (let event = start; event < end; event++) {
      if (getValue(event) > 0) continue;
      log.values![event] = 0;
      if (times) times[event] = 0;
    }
  };
  await forEachRow(job, rowOffsets.length - 1, cancelRowReturns, 256);
}
