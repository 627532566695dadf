/** Lists from model files on the web. All callers share one worker and one download of each file. */
import script from '../../build/worker.serving.text.js';
import { CovarecError } from '../errors.ts';
import type { History, Id, Recommendation } from '../types/common.ts';
import type { FilterOptions, ListOptions } from '../types/model.ts';
import { createScriptSpawner } from './browser.ts';
import { getBaseName } from './platform.ts';
import { RemoteRef } from './remote-ref.ts';
import { SerialConnection } from './serial-connection.ts';

/** `model` and `catalog` are absolute URLs. */
export interface ListFiles {
  model: string;
  catalog?: string;
  /** Read only when the worker starts, which is on the first call. */
  workerUrl?: string;
}

/** The first of the first four fields that names a known item decides the list. With none, it is of popular items. */
export interface ListQuery {
  trending?: boolean;
  boughtTogether?: readonly Id[];
  similarTo?: Id;
  history: History;
  filters: FilterOptions;
  /** These apply only to a list from `history`. */
  personal: Pick<ListOptions, 'includeSeen' | 'penalizedShare'>;
}

export interface ListResult {
  /** The list, best first. */
  items: Recommendation[];
  /** True if no item of the query was usable, so that `items` are the popular ones. */
  popular: boolean;
  /** The ids in the query that the model does not know. */
  unknown: string[];
}

const MAX_CACHED_MODELS = 16;

let connection: SerialConnection | undefined;
/** An LRU cache, keyed by a model's URL, or by that and a catalog's. An evicted model is freed by its finalizer. */
const modelCache = new Map<string, Promise<RemoteRef>>();

const rejectFetch = (url: string, cause: unknown, suggestion: string): Promise<never> =>
  Promise.reject(new CovarecError('FETCH_FAILED', `Could not fetch ${url} (${cause}). ${suggestion}`));

/**
 * The page downloads, not the worker, so that both start at once and a preload link is used. The result is no Blob,
 * which would have to be read back from the browser's process.
 */
const downloadFile = (url: string, cache?: RequestCache): Promise<{ name: string; bytes: Uint8Array }> =>
  fetch(url, { cache })
    .then((response) =>
      response.ok ? response.arrayBuffer() : Promise.reject(`the server answered ${response.status}`),
    )
    .then((buffer) => ({ name: getBaseName(url), bytes: new Uint8Array(buffer) }))
    .catch((cause) => rejectFetch(url, cause, 'Check the URL; a file on another site needs CORS headers.'));

async function loadModel(connection: SerialConnection, url: string): Promise<RemoteRef> {
  return new RemoteRef(connection, (await connection.call('loadModel', [await downloadFile(url)])).handle);
}

async function loadCatalog(baseModel: Promise<RemoteRef>, url: string, reload: boolean): Promise<RemoteRef> {
  const [{ applyCatalogFile }, file] = await Promise.all([
    import('./serving-catalog.ts').catch((cause) =>
      rejectFetch('element-catalog.js', cause, 'Copy it from the package to beside element.js.'),
    ),
    downloadFile(url, reload ? 'no-cache' : undefined),
  ]);
  // The reader is a separate bundle, with its own copy of `CovarecError`.
  return applyCatalogFile(baseModel, file).catch(({ code, message }) =>
    Promise.reject(new CovarecError(code ?? 'UNREADABLE_FILE', message)),
  );
}

function getCachedModel(key: string, load: () => Promise<RemoteRef>, reload = false): Promise<RemoteRef> {
  const model = (!reload && modelCache.get(key)) || load();
  modelCache.delete(key);
  modelCache.set(key, model);
  if (modelCache.size > MAX_CACHED_MODELS) modelCache.delete([...modelCache.keys()][0]);
  model.catch(() => modelCache.get(key) === model && modelCache.delete(key));
  return model;
}

function getModel({ model, catalog, workerUrl }: ListFiles, reload: boolean): Promise<RemoteRef> {
  if (!connection || connection.lost) {
    connection = new SerialConnection(createScriptSpawner(script), workerUrl);
    modelCache.clear();
  }
  const baseModel = getCachedModel(model, () => loadModel(connection!, model));
  if (!catalog) return baseModel;
  return getCachedModel(`${model} ${catalog}`, () => loadCatalog(baseModel, catalog, reload), reload);
}

export async function fetchList(
  files: ListFiles,
  query: ListQuery,
  reloadCatalog = false,
): Promise<ListResult> {
  const { trending, boughtTogether, similarTo, history, filters, personal } = query;
  const model = await getModel(files, reloadCatalog);
  const { connection } = model;
  const unknownItems: string[] = [];
  const createResult = (items: Recommendation[], popular = false): ListResult => ({
    items,
    popular,
    unknown: [...new Set(unknownItems)],
  });

  if (trending) return createResult(await connection.call('trending', [model.handle, filters]));
  if (boughtTogether) {
    const cart = await connection.call('boughtTogether', [model.handle, boughtTogether, true, filters]);
    unknownItems.push(...cart.unknownItems);
    if (!cart.isFallback) return createResult(cart.list);
  }
  if (similarTo !== undefined) {
    try {
      return createResult(await connection.call('similarItems', [model.handle, similarTo, filters]));
    } catch (error) {
      if ((error as CovarecError).code !== 'UNKNOWN_ITEM') throw error;
      unknownItems.push(String(similarTo));
    }
  }
  const options = { ...filters, ...personal };
  const visitor = await connection.call('recommendFor', [model.handle, history, true, options]);
  unknownItems.push(...visitor.unknownItems);
  return createResult(visitor.list, visitor.isFallback);
}
