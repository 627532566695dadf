/** Cart completion: item-to-item weights that are fitted to orders instead of users. */
import { getEventLog, type RatingMatrix } from '../data/dataset.ts';
import { forEachRow, type TrainingSet } from '../data/events/select.ts';
import { transpose } from '../linalg/transpose.ts';
import type { FitContext, Fitted, Method } from '../models/contract.ts';
import { SPARSE_METHOD, models } from '../models/models.ts';
import { createScaledModel } from '../models/shared/scaled/scorer.ts';
import { createTimeDecay } from '../models/shared/trend.ts';
import type { Job } from '../runtime/job.ts';
import { computeItemStats, computeItemScales } from './auto/scales.ts';
import { fitMethod } from './fit.ts';

const SCALE_POWERS = { trendPower: 0.3, popularityPower: 0 };
/** Co-occurrence drifts more slowly than sales: its half-life is this multiple of the trend's, and it decays to this floor. */
const TIME_DECAY = { halfLives: 4, floor: 0.1 };
/** Orders are more informative than users only if at least this fraction of the events is in multi-item orders. */
const MIN_MULTI_ITEM_FRACTION = 0.1;

/** The multi-item orders. */
export interface Orders {
  /** Orders × items. */
  matrix: RatingMatrix;
  /** Each order's row in the training set, ascending. */
  userByOrder: number[];
}

/**
 * Without order numbers, a user's events of one time are an order.
 *
 * @param halfLife - The trend's half-life in days. Given one, older orders count for less.
 * @param boundsUsers - Whether to divide an entry by √(its user's orders with that item). By the Cauchy-Schwarz
 *   inequality, all of a user's orders then add at most 1 to any cell of the Gram matrix.
 */
async function buildOrders(
  job: Job,
  data: TrainingSet,
  halfLife: number | undefined,
  boundsUsers: boolean,
): Promise<Orders | undefined> {
  const { rows, columns } = data.matrix.byUser;
  const log = getEventLog(data);
  const keys = log.orders ?? log.times;
  if (!keys || (data.matrix.kind === 'ratings' && !data.events)) return undefined;
  const [rowOffsets, userByOrder]: number[][] = [[0], []];
  const items = job.array(Uint32Array, log.items.length);
  const decay = halfLife && log.times && createTimeDecay(log.times, TIME_DECAY.halfLives * halfLife);
  const strengths = decay || boundsUsers ? job.array(Float32Array, items.length) : undefined;
  const orderCounts = new Uint32Array(columns);
  await forEachRow(job, rows, (row) => {
    const orders = new Map<number, { time: number; contents: Set<number> }>();
    for (let event = log.rowOffsets[row]; event < log.rowOffsets[row + 1]; event++) {
      const key = keys[event];
      if (!log.orders && key === 0) continue;
      if (!orders.has(key)) orders.set(key, { time: log.times?.[event] ?? 0, contents: new Set() });
      orders.get(key)!.contents.add(log.items[event]);
    }
    const userOffset = rowOffsets.at(-1)!;
    for (const { time, contents } of orders.values()) {
      if (contents.size < 2) continue;
      const offset = rowOffsets.at(-1)!;
      items.set(Uint32Array.from(contents).sort(), offset);
      rowOffsets.push(offset + contents.size);
      userByOrder.push(row);
      // A pair's weight is the product of its two strengths. An order with no time is neither old nor new.
      const recency = decay ? decay(time) : 1;
      strengths?.fill(
        Math.sqrt(TIME_DECAY.floor + (1 - TIME_DECAY.floor) * (Number.isNaN(recency) ? 0.5 : recency)),
        offset,
        offset + contents.size,
      );
    }
    if (!boundsUsers) return;
    const userItems = items.subarray(userOffset, rowOffsets.at(-1));
    for (const item of userItems) orderCounts[item]++;
    userItems.forEach((item, index) => (strengths![userOffset + index] /= Math.sqrt(orderCounts[item])));
    for (const item of userItems) orderCounts[item] = 0;
  });
  const entryCount = rowOffsets.at(-1)!;
  if (entryCount <= MIN_MULTI_ITEM_FRACTION * items.length) return undefined;
  const byUser = {
    rows: rowOffsets.length - 1,
    columns,
    rowOffsets: job.copy(Uint32Array, rowOffsets),
    indices: items.subarray(0, entryCount),
  };
  const values = strengths && { data: strengths.subarray(0, entryCount) };
  const byItem = await transpose(job, byUser);
  return { matrix: { kind: values ? 'counts' : 'events', values, byUser, byItem }, userByOrder };
}

/** Returns the model and the orders that it was fitted to, or undefined where the data has no orders. */
export async function fitCartModel(
  job: Job,
  data: TrainingSet,
  context: FitContext,
  halfLife: number | undefined,
): Promise<{ fitted: Fitted; orders: Orders } | undefined> {
  const orders = await buildOrders(job, data, halfLife, Boolean(context.privacy));
  if (!orders) return undefined;
  const { matrix } = orders;
  // A cart is a short query, so its weights need more regularization than a history's.
  const settings = { regularization: 3 * Math.sqrt(matrix.byUser.rows), itemDamping: 0.4 };
  const { fitted } = await fitMethod(job, models[SPARSE_METHOD] as Method, { matrix }, settings, context);
  if (!halfLife) return { fitted, orders };
  const itemStats = await computeItemStats(job, data.matrix, halfLife, context.privacy);
  return {
    fitted: createScaledModel(fitted, job.copy(Float32Array, computeItemScales(itemStats, SCALE_POWERS))),
    orders,
  };
}
