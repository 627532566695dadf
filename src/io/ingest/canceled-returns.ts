/** An export may record one refund twice: as the purchase's status, and as a return line. It must be subtracted once. */
import type { Job } from '../../runtime/job.ts';
import { STATUS_CODES } from '../cells/order-status.ts';
import { findOrderOwners } from './customers.ts';
import { getStatusReason } from './ingester.ts';
import { compareOrderIds, isSameSeries, subtractAmount } from './returns.ts';
import { getLine, setStatus } from './staged-chunk.ts';
import { groupReturnedLines, type StagedLine } from './staged-returns.ts';
import { GUEST, type StagingTable } from './staging.ts';

const isCanceled = ({ chunk, index }: StagedLine): boolean => Boolean(chunk.statuses?.[index]);

/** Sets a return's weighted value to `-amount`, or excludes the return if that is 0. */
function reduceReturn(staging: StagingTable, { chunk, index }: StagedLine, amount: number): void {
  if (amount === 0) {
    setStatus(chunk, index, STATUS_CODES.canceled);
    return chunk.problems.addProblem(
      'skipped',
      getStatusReason(STATUS_CODES.canceled),
      getLine(chunk, index),
    );
  }
  if (chunk.values instanceof Uint8Array)
    staging.replaceColumn(
      chunk,
      'values',
      Float32Array.from(chunk.values, (code) => chunk.levels[code]),
    );
  chunk.values[index] = -amount / staging.getWeight(chunk, index);
}

/** Matches each return to purchases as `cancelReturns` will, and deducts the part that matches canceled purchases. */
export async function excludeReturnsOfCanceled(job: Job, staging: StagingTable): Promise<void> {
  const { ids } = staging.orders;
  const guest = staging.users.internId(GUEST);
  const owners = await findOrderOwners(staging, guest);
  const getCustomer = (user: number, order = 0): number =>
    user === guest && owners[order] >= 0 ? owners[order] : user;
  // A return matches events of the same absolute weight. Failed and unpaid orders have nothing to return.
  const groups = await groupReturnedLines(staging, (chunk, index) =>
    (chunk.statuses?.[index] || STATUS_CODES.canceled) === STATUS_CODES.canceled
      ? `${getCustomer(chunk.users[index], chunk.orders?.[index])} ${Math.abs(staging.getWeight(chunk, index))}`
      : undefined,
  );
  const orderTimes = new Uint32Array(ids.length);
  await staging.visitRows(({ orders, times }, index) => {
    if (orders?.[index] && times?.[index])
      orderTimes[orders[index]] = Math.min(orderTimes[orders[index]] || Infinity, times[index]);
  });
  // An undated line has the time of its order. An undated return is the latest.
  const undatedReturnTime = staging.hasColumn('times') ? 2 ** 32 : 0;
  const getTime = ({ time, order, value }: StagedLine): number =>
    time || orderTimes[order] || (value < 0 ? undatedReturnTime : 0);
  const compareLines = (a: StagedLine, b: StagedLine): number =>
    getTime(a) - getTime(b) ||
    (a.order === b.order ? a.value - b.value : compareOrderIds(ids[a.order], ids[b.order]));

  for (const lines of groups.filter((lines) => lines.some(isCanceled))) {
    const purchases = lines
      .sort(compareLines)
      .filter(({ value }) => value > 0)
      .reverse();
    for (const line of lines.filter(({ value }) => value < 0)) {
      const isGuest = getCustomer(line.user, line.order) === guest;
      const isEarlier = (purchase: StagedLine): boolean =>
        getTime(purchase) === getTime(line)
          ? purchase.order === line.order ||
            !isSameSeries(ids[purchase.order], ids[line.order]) ||
            compareLines(purchase, line) < 0
          : getTime(purchase) < getTime(line);
      const sameOrder = purchases.filter(({ order }) => order > 0 && order === line.order);
      // A guest's credit note matches one order in full.
      const earlier = purchases.filter(
        (purchase) => isEarlier(purchase) && (!isGuest || purchase.value >= -line.value),
      );
      let [unmatched, remaining] = [-line.value, -line.value];
      for (const purchase of isCanceled(line) ? sameOrder : [...sameOrder, ...earlier]) {
        const amount = Math.min(unmatched, purchase.value);
        [unmatched, purchase.value] = [
          subtractAmount(unmatched, amount),
          subtractAmount(purchase.value, amount),
        ];
        if (isCanceled(purchase)) remaining = subtractAmount(remaining, amount);
      }
      if (remaining < -line.value && !isCanceled(line)) reduceReturn(staging, line, remaining);
      await job.yieldControl();
    }
  }
}
