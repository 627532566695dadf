/** covarec 0.1 had three slots: the user's own files, the data fetched last, and the sample. Each had its picks. */
import type { ReadOptions } from '../../../index.ts';
import { SAMPLE } from '../sources.ts';
import { dataFile, type DataSet, fromUrls, type PickedItem } from './data-set.ts';
import { updateSet, valueAt } from './records.ts';

type Source = Pick<DataSet, 'id' | 'name' | 'credit' | 'urls'> & { files: File[]; options: ReadOptions };
type Picks = { sourceId: string; picks: PickedItem[] };

const SLOTS = ['own', 'fetched', 'sample'];

/** Moves the records into data sets. It is all one transaction, so a failure leaves them as they were. */
export async function migrate(table: IDBObjectStore): Promise<void> {
  const last = await valueAt(table, 'last');
  for (const slot of SLOTS) {
    const source = await valueAt<Source>(table, slot);
    const sets = source ? [dataSetOf(source, slot === last)] : [];
    const { sourceId, picks = [] } = (await valueAt<Picks>(table, `picks ${slot}`)) ?? {};
    if (source && source.id === sourceId) sets[0].picks = picks;
    else if (sourceId && slot !== 'own') sets.push({ ...unstored(slot, sourceId), picks });
    for (const set of sets) {
      const contents = new Map(set.files.map(({ key, content }) => [key, content!]));
      await updateSet(table, set.id, (stored) => (stored ? withPicksOf(set, stored) : set), contents);
    }
    for (const key of [slot, `picks ${slot}`]) table.delete(key);
  }
  table.delete('last');
}

function dataSetOf({ files, ...source }: Source, wasLast: boolean): DataSet {
  return {
    ...source,
    files: files.map((file, index) => ({ ...dataFile(file), fetched: index < source.urls.length })),
    picks: [],
    opened: wasLast ? Date.now() : undefined,
  };
}

/** The data behind picks that were stored without its files. Fetched data has its addresses for an id. */
function unstored(slot: string, id: string): DataSet {
  return slot === 'sample' ? SAMPLE : fromUrls(id.split(' '));
}

/** A tab of 0.1 that stays open can store a data set again after it was moved. */
function withPicksOf({ picks }: DataSet, stored: DataSet): DataSet {
  const known = new Set(stored.picks.map(({ item }) => item));
  return { ...stored, picks: [...picks.filter(({ item }) => !known.has(item)), ...stored.picks] };
}
