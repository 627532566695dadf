/** Assigns each line to its customer. It runs after all tables are staged, so that row order has no effect. */
import { quoteText } from '../../errors.ts';
import { createNote, type Note } from '../../notes.ts';
import { forEachChunk } from '../../runtime/chunks.ts';
import type { Job } from '../../runtime/job.ts';
import { isGuestPlaceholder } from '../cells/values.ts';
import { NO_USER } from './ingester.ts';
import { getLine } from './staged-chunk.ts';
import { GUEST, type StagingTable } from './staging.ts';

const [NONE, MULTIPLE] = [-1, -2];

/** For each order, the only user other than `unknownUser` on its lines, or else `NONE` or `MULTIPLE`. */
export async function findOrderOwners(staging: StagingTable, unknownUser: number): Promise<Int32Array> {
  const owners = new Int32Array(staging.orders.ids.length).fill(NONE);
  await staging.visitChunks(({ users, orders }) => {
    for (let index = 0; orders && index < users.length; index++) {
      const [user, order] = [users[index], orders[index]];
      if (user !== unknownUser && owners[order] !== user)
        owners[order] = owners[order] === NONE ? user : MULTIPLE;
    }
  });
  return owners;
}

/** The users with a placeholder id who have more orders (without orders, more rows) than one customer plausibly has. */
async function findPlaceholders(job: Job, staging: StagingTable, owners: Int32Array): Promise<number[]> {
  const { ids } = staging.users;
  const candidates: number[] = [];
  await forEachChunk(job, ids.length, (start, end) => {
    for (let user = start; user < end; user++) if (isGuestPlaceholder(ids[user])) candidates.push(user);
  });
  if (candidates.length === 0) return [];
  const counts = new Uint32Array(ids.length);
  const countUsers = (users: ArrayLike<number>): void => {
    for (let index = 0; index < users.length; index++) if (users[index] >= 0) counts[users[index]]++;
  };
  if (staging.hasOrders) countUsers(owners.subarray(1));
  else await staging.visitChunks(({ users }) => countUsers(users));
  const candidateCounts = candidates.map((user) => counts[user]);
  for (const user of candidates) counts[user] = 0;
  const max = counts.reduce((a, b) => Math.max(a, b));
  const mean = counts.reduce((a, b) => a + b) / ids.length;
  const hasSequentialIds = ids.includes('1') && ids.includes('2');
  return candidates.filter((user, index) => {
    const count = candidateCounts[index];
    if (!staging.hasOrders) return count >= 5 && count > 3 * max && max > 0;
    return ids[user] !== '0' || !hasSequentialIds || (count >= 3 && count > Math.min(1.5 * max, 10 * mean));
  });
}

/**
 * A line without a user belongs to the customer on its order's other lines, or else the order is a guest order. If no
 * order has a customer, the orders are the users. Users without orders count as customers, unless `wereOrders`.
 * With `hasExactIds`, no id is a placeholder for guests.
 */
export async function assignCustomers(
  job: Job,
  staging: StagingTable,
  wereOrders: boolean,
  hasExactIds: boolean,
): Promise<Note[]> {
  const unknownUser = staging.hasOrders ? staging.users.internId(GUEST) : NONE;
  const owners = await findOrderOwners(staging, unknownUser);
  const placeholders = hasExactIds ? [] : await findPlaceholders(job, staging, owners);
  const notes = placeholders.map((user) => {
    const id = staging.users.ids[user];
    return createNote('NOBODY', `Treated the customer ${quoteText(id)} as guests, not as one user.`, { id });
  });
  const isAnonymous = new Uint8Array(staging.users.ids.length);
  for (const user of [unknownUser, ...placeholders]) isAnonymous[user] = 1;
  if (placeholders.length > 0)
    await staging.removeRows((chunk, index) => {
      const hasNoUser = isAnonymous[chunk.users[index]] === 1 && !chunk.orders?.[index];
      if (hasNoUser) chunk.problems.addProblem('skipped', NO_USER, getLine(chunk, index));
      return hasNoUser;
    });
  if (!staging.hasOrders) return notes;

  const isCustomer = (owner: number): boolean => owner >= 0 && !isAnonymous[owner];
  const ordersAreUsers = owners
    .subarray(Number(wereOrders))
    .every((owner) => owner !== MULTIPLE && !isCustomer(owner));
  const guests = new Int32Array(owners.length).fill(NONE);
  const getCustomer = (order: number): number => {
    if (isCustomer(owners[order])) return owners[order];
    if (guests[order] === NONE)
      guests[order] = staging.users.internId((ordersAreUsers ? '' : GUEST) + staging.orders.ids[order]);
    return guests[order];
  };
  await staging.visitChunks((chunk) => {
    const { orders } = chunk;
    if (!orders) return;
    const users = new Uint32Array(chunk.users);
    for (let index = 0; index < users.length; index++)
      if (isAnonymous[users[index]]) users[index] = getCustomer(orders[index]);
    staging.replaceColumn(chunk, 'users', users);
    if (ordersAreUsers) chunk.orders = undefined;
  });
  if (ordersAreUsers)
    notes.push(createNote('ORDERS_AS_USERS', 'No order names a customer, so the orders are the users.'));
  return notes;
}
