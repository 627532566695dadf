import { platform } from '#platform';
import { CovarecError } from '../errors.ts';
import type { CodedColumn } from '../io/export-events.ts';
import type { CallOptions } from '../types/common.ts';
import type { FileSource, Ratings, RatingsSource, ReadOptions } from '../types/ratings.ts';
import type { Input } from '../worker/inputs.ts';
import type { OpenedRatings } from '../worker/operations/open-ratings.ts';
import type { FileLocation } from '../worker/sources.ts';
import { callOnHandle, parseCallOptions, splitCallOptions } from './call-options.ts';
import type { Connection, OperationResult } from './connection.ts';
import { getConnection } from './shared-connection.ts';
import { RemoteRef } from './remote-ref.ts';
import { packColumns, packRecords, isColumns, isRecord } from './records.ts';
import { drainStream, isStream } from './streams.ts';

const refs = new WeakMap<object, RemoteRef>();

export function getRatingsRef(ratings: Ratings, name = 'The first argument'): RemoteRef {
  const ref = refs.get(ratings);
  if (!ref)
    throw new CovarecError('BAD_OPTION', `${name} must be ratings: the awaited result of readRatings.`);
  return ref;
}

/** The handle of `ratings`, which must be in the same worker as `first`. `name` is its option's name. */
export function getSiblingHandle(first: Ratings, name: string, ratings?: Ratings): number | undefined {
  if (ratings === undefined) return undefined;
  const { connection, handle } = getRatingsRef(ratings, name);
  if (connection === getRatingsRef(first).connection) return handle;
  throw new CovarecError('WORKER_LOST', 'The worker of some of these ratings has died. Read them again.');
}

export const isFile = (source: unknown): source is FileSource =>
  typeof source === 'string' ||
  source instanceof Blob ||
  source instanceof URL ||
  source instanceof Uint8Array;

export async function locateFile(file: unknown): Promise<FileLocation> {
  if (isFile(file)) return platform.locateFile(file);
  throw new CovarecError('BAD_OPTION', 'A file must be a Blob, a URL, a Uint8Array or, in Node, a path.');
}

/** Converts each entry of `list` to a worker input. Consecutive records become one table. */
export async function toInputs(
  list: readonly unknown[],
  options: ReadOptions = {},
  depth = 0,
): Promise<Input[]> {
  const namedColumns = Object.values(options.columns ?? {});
  const inputs: Input[] = [];
  let records: Record<string, unknown>[] = [];
  const flushRecords = (): void => {
    if (records.length > 0) inputs.push(packRecords(records, namedColumns));
    records = [];
  };
  for (const [index, entry] of list.entries()) {
    // The cheap test comes first, because a list may hold millions of records.
    const hasItem = isRecord(entry) && 'item' in entry && typeof entry.item !== 'object';
    if (
      hasItem ||
      (isRecord(entry) && !isFile(entry) && !isStream(entry) && !isColumns(entry) && !refs.has(entry))
    ) {
      records.push(entry);
      continue;
    }
    flushRecords();
    const source = isStream(entry) ? await drainStream(entry, options.signal) : entry;
    if (isFile(source)) inputs.push(await locateFile(source));
    else if (refs.has(source as object)) inputs.push(refs.get(source as object)!.handle);
    else if (isColumns(source)) inputs.push(packColumns(source, namedColumns));
    else if (Array.isArray(source) && depth < 2) inputs.push(...(await toInputs(source, options, depth + 1)));
    else
      throw new CovarecError(
        depth > 0 ? 'NOT_RATINGS' : 'BAD_OPTION',
        `${depth > 0 ? `Entry ${index + 1} of the list` : 'The source'} is not a file (a Blob, a URL, a Uint8Array, a stream or, in Node, a path), a record such as { user, item, rating }, columns or ratings.`,
      );
  }
  flushRecords();
  return inputs;
}

/**
 * Reads ratings and catalogs. The data stays in the worker, and the result is a handle of it.
 * @param source A file, a stream, records, columns or earlier ratings, or a list of those.
 * @param options Overrides of what is inferred from the data.
 */
export async function readRatings(source: RatingsSource, options?: ReadOptions): Promise<Ratings> {
  const [readOptions, controls] = splitCallOptions(options);
  const connection = getConnection();
  const sendCall = async (): Promise<OperationResult<'readRatings'>> => {
    const inputs = await toInputs([source], options);
    if (inputs.length === 0)
      throw new CovarecError('NOT_RATINGS', 'The list is empty. Give files, or records.');
    return connection.call('readRatings', [inputs, readOptions], controls);
  };
  const sourceRefs = (Array.isArray(source) ? source : [source])
    .filter((entry) => refs.has(entry))
    .map((entry) => getRatingsRef(entry));
  if (sourceRefs.some((ref) => ref.connection !== connection))
    throw (
      sourceRefs[0].connection.lost ??
      new CovarecError('DISPOSED', 'The earlier ratings are gone. Read them again.')
    );
  return createRatings(connection, await sourceRefs.reduce((call, ref) => ref.retainUntil(call), sendCall()));
}

const decodeColumn = ({ codes, dictionary }: CodedColumn): ArrayLike<unknown> =>
  dictionary ? Array.from(codes, (code) => dictionary[code] ?? null) : codes;

/** The caller's handle of ratings in the worker of `connection`. */
export function createRatings(connection: Connection, { handle, summary, files }: OpenedRatings): Ratings {
  const ref = new RemoteRef(connection, handle);
  const ratings: Ratings = {
    summary,
    files,
    findUsers: (text, options) => callOnHandle(ref, 'findUsers', [text], options),
    findItems: (text, options) => callOnHandle(ref, 'findItems', [text], options),
    history: (user, options) => callOnHandle(ref, 'history', [user], options),
    profile: () => connection.call('profile', [ref.handle]),
    nextUser: (user) => connection.call('nextUser', [ref.handle, user]),
    matchExport: (files) =>
      ref.retainUntil(
        Promise.all([files].flat().map(locateFile)).then((locations) =>
          connection.call('matchExport', [ref.handle, locations]),
        ),
      ),
    async exportEvents(options) {
      const { columns } = await callOnHandle(ref, 'exportEvents', [], options);
      const entries = Object.entries(columns).map(([name, column]) => [name, decodeColumn(column)]);
      return Object.fromEntries(entries);
    },
    dispose: () => ref.dispose(),
  };
  refs.set(ratings, ref);
  return ratings;
}

/**
 * Reads the user and the item of each row, for `model.predict`. Order and duplicates are preserved.
 * @param file A table with a user and an item column.
 * @param options Cancellation, progress and threads.
 */
export async function readPairs(
  file: FileSource,
  options?: CallOptions,
): Promise<{ user: string; item: string }[]> {
  const controls = parseCallOptions('readPairs', options);
  const { users, items } = await getConnection().call('readPairs', [await locateFile(file)], controls);
  return users.map((user, row) => ({ user, item: items[row] }));
}
