import { getEntryValue, getEventLog, type Dataset } from '../../data/dataset.ts';
import { EVENT_COLUMNS, listColumns } from '../../data/events/event-table.ts';
import { forEachRow } from '../../data/events/select.ts';
import type { Job } from '../../runtime/job.ts';
import { GUEST, PREVIOUS, type StagingTable } from './staging.ts';

/** The columns whose cells are staged unchanged. */
const {
  items: _items,
  values: _values,
  orders: _orders,
  eventTypes: _types,
  ...COPIED_COLUMNS
} = EVENT_COLUMNS;

const generateId = (prefix: string, number: number): string => prefix + String(number).padStart(9, '0');

/**
 * Stages the events of a data set that was read before, with the weights that they had. Orders and guests get generated
 * ids that preserve their sequence. Call it before any table is ingested, so that no table reports its repeats again.
 */
export async function stagePreviousDataset(job: Job, staging: StagingTable, dataset: Dataset): Promise<void> {
  const { users, matrix, events } = dataset;
  const log = getEventLog(dataset);
  const { rowOffsets, items, times, orders, eventTypes } = log;
  const itemCodes = dataset.items.map((id) => staging.items.internId(id));
  const typeCodes = log.typeDictionary?.map((type) => staging.eventTypes.internId(type));
  const columns = listColumns(COPIED_COLUMNS, log).map(([name, cells]) => ({ name, cells }));
  const stageRow = (row: number): void => {
    const user = staging.users.internId(users[row] ?? generateId(`${GUEST} `, staging.users.ids.length));
    for (let event = rowOffsets[row], order = 0, tick = 0; event < rowOffsets[row + 1]; event++) {
      const isFirst = event === rowOffsets[row];
      if (orders && (isFirst || orders[event] !== orders[event - 1]))
        order = staging.orders.internId(generateId(PREVIOUS, staging.orders.ids.length));
      // The event table has no fractions of a second, but preserves their sequence.
      if (events && times && !orders)
        tick = !isFirst && times[event] === times[event - 1] ? Math.min(tick + 1, 65_535) : 0;
      staging.setCell('orders', order);
      staging.setCell('ticks', tick);
      if (eventTypes) staging.setCell('eventTypes', typeCodes![eventTypes[event]]);
      for (const { name, cells } of columns) staging.setCell(name, cells[event]);
      const value = events ? (events.values?.[event] ?? 1) : getEntryValue(matrix.values, event);
      staging.addRow(user, itemCodes[items[event]], value, event);
    }
  };
  await forEachRow(job, matrix.byUser.rows, stageRow, 256);
  staging.flushRows();
}
