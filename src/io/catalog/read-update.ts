/** Reads the catalog that `withCatalog` applies to a trained model. */
import { CovarecError, quoteText } from '../../errors.ts';
import type { Note } from '../../notes.ts';
import type { Job } from '../../runtime/job.ts';
import { findFrame } from '../schema/frame.ts';
import { openTables } from '../formats/open.ts';
import type { ByteSource } from '../formats/source.ts';
import type { Table } from '../formats/table.ts';
import { toCatalog, describeAllItems, readCatalogs } from '../ingest/catalog.ts';
import { getListedItems, type CatalogUpdate } from '../../data/catalog/merge.ts';
import { createMismatchNotes } from './mismatch-notes.ts';

/** Reads the catalog of a model that knows the items `ids`. The files are opened before `ids` resolves. */
export function readCatalogUpdate(
  job: Job,
  sources: (ByteSource | Table)[],
  ids: string[] | Promise<string[]>,
): Promise<CatalogUpdate & { notes: Note[] }> {
  return openTables(job, sources, {}, async (tables, rejections) => {
    if (tables.length === 0) throw rejections[0].error;
    const frames = tables.map((table) => findFrame(table));
    const knownItems = await ids;
    const files = await readCatalogs(job, frames, knownItems, 'item');
    const [{ items, catalog }, notes] = [describeAllItems(files), createMismatchNotes(files, knownItems)];
    const update = { items, catalog: { ...toCatalog(catalog), active: catalog.active } };
    if (getListedItems(update).length > 0) return { ...update, notes };
    throw new CovarecError(
      'UNSUITABLE_DATA',
      notes[0]?.message ??
        `${quoteText(tables[0].name)} is no catalog: expected a table with a header, a column of item ids and at least one other column.`,
      undefined,
      notes[0],
    );
  });
}
