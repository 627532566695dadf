/** A guest's credit note has its own order id and no customer, so only the item links it to the purchase. */
import type { Job } from '../../runtime/job.ts';
import { compareOrderIds } from './returns.ts';
import { groupReturnedLines, type StagedLine } from './staged-returns.ts';
import { GUEST, type StagingTable } from './staging.ts';

/** Reassigns the returns among one item's `lines`, which are in chronological order. A return is at most `maxValue`. */
function reassignReturns(lines: StagedLine[], maxValue: number): void {
  const balances = new Map(lines.filter(({ value }) => value > 0).map(({ user }) => [user, 0]));
  for (const { user, value } of lines)
    if (balances.has(user)) balances.set(user, balances.get(user)! + value);
  const earlierBuyers: number[] = [];
  for (const { chunk, index, user, value } of lines) {
    if (value > 0) earlierBuyers.push(user);
    if (value > maxValue || balances.has(user)) continue;
    const buyer = earlierBuyers.findLast((candidate) => balances.get(candidate)! >= -value);
    if (buyer === undefined) continue;
    chunk.users[index] = buyer;
    balances.set(buyer, balances.get(buyer)! + value);
  }
}

/**
 * Moves each return on a guest order that has no purchase of its item to the latest earlier guest order with at least
 * that quantity of the item. With `ordersAreUsers`, every user is a guest order.
 */
export async function assignGuestReturns(
  job: Job,
  staging: StagingTable,
  ordersAreUsers: boolean,
): Promise<void> {
  const { ids } = staging.users;
  const groups = await groupReturnedLines(staging, ({ users }, index) =>
    ordersAreUsers || ids[users[index]].startsWith(GUEST) ? GUEST : undefined,
  );
  // A buyer's code may not fit in a chunk's Uint16Array.
  for (const chunk of groups.length > 0 ? staging.chunks : [])
    staging.replaceColumn(chunk, 'users', new (staging.getCodeType('users'))(chunk.users));
  // A removal from the cart (weight −0.5) belongs to its own session.
  const maxValue = staging.hasColumn('eventTypes') ? -1 : -Number.MIN_VALUE;
  // An undated return sorts last, and at equal times purchases precede returns.
  const getSortTime = ({ time, value }: StagedLine): number => time || (value < 0 ? 2 ** 32 : 0);
  const compareLines = (a: StagedLine, b: StagedLine): number =>
    getSortTime(a) - getSortTime(b) ||
    Math.sign(b.value) - Math.sign(a.value) ||
    (a.user === b.user ? a.value - b.value : compareOrderIds(ids[a.user], ids[b.user]));
  for (const lines of groups) {
    reassignReturns(lines.sort(compareLines), maxValue);
    await job.yieldControl();
  }
}
