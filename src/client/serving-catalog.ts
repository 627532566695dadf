/** Reads a catalog for the element, whose worker has no reader. It is large, so it is loaded on demand. */
import { getAllItems } from '../data/catalog/columns.ts';
import { readCatalogUpdate } from '../io/catalog/read-update.ts';
import { updateCatalog } from '../data/catalog/update.ts';
import type { Job } from '../runtime/job.ts';
import { RemoteRef } from './remote-ref.ts';

/** How long the main thread reads before it yields. */
const SLICE_MS = 30;

/** Reading a catalog runs no kernel, so it needs only these methods of a job. */
function createMainThreadJob(): Pick<Job, 'yieldControl' | 'reportProgress'> {
  let sliceEnd = performance.now() + SLICE_MS;
  return {
    reportProgress() {},
    async yieldControl() {
      if (performance.now() < sliceEnd) return;
      await new Promise((resolve) => setTimeout(resolve));
      sliceEnd = performance.now() + SLICE_MS;
    },
  };
}

/** Returns `baseModel` with the catalog in `file`, and logs the notes about that catalog. */
export async function applyCatalogFile(
  baseModel: Promise<RemoteRef>,
  { name, bytes }: { name: string; bytes: Uint8Array },
): Promise<RemoteRef> {
  const baseCatalog = baseModel.then(({ connection, handle }) => connection.call('getCatalog', [handle]));
  const knownItems = baseCatalog.then((catalog) => getAllItems(catalog).items);
  // Nothing awaits this if the file is rejected first.
  knownItems.catch(() => {});
  const update = await readCatalogUpdate(
    createMainThreadJob() as Job,
    [{ name, chunks: [bytes] }],
    knownItems,
  );
  const { connection, handle } = await baseModel;
  const updated = updateCatalog(await baseCatalog, update);
  for (const note of updated.notes) console.warn(note);
  return new RemoteRef(connection, (await connection.call('layCatalog', [handle, updated])).handle);
}
