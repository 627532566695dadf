import { formatCell } from '../csv.ts';
import { formatExportMarker } from '../export-format.ts';
import type { CodedColumn } from '../io/export-events.ts';
import type { CallOptions } from '../types/common.ts';
import type { SplitRatingsOptions } from '../types/evaluation.ts';
import type { Ratings } from '../types/ratings.ts';
import { callOnHandle } from './call-options.ts';
import { createRatings, getRatingsRef } from './ratings.ts';

const CHUNK_ROWS = 2048;

/**
 * Returns the training set and the test set of one split of `evaluate`. Each is disposed of separately.
 * @param ratings The data to split. It is not changed.
 * @param options The split and its seed, as for `evaluate`, and which `fold` is held out.
 */
export async function splitRatings(
  ratings: Ratings,
  options?: SplitRatingsOptions,
): Promise<{ train: Ratings; test: Ratings }> {
  const ref = getRatingsRef(ratings);
  const { train, test } = await callOnHandle(ref, 'splitRatings', [], options);
  return { train: createRatings(ref.connection, train), test: createRatings(ref.connection, test) };
}

function createCellFormatter(
  name: string,
  { codes, dictionary }: CodedColumn,
  orderOffset: number,
): (event: number) => string {
  const cells = dictionary?.map(formatCell);
  if (cells) return (event) => cells[codes[event]] ?? '';
  // A reader sorts guest orders by their ids as text.
  if (name === 'order') {
    const width = String(orderOffset + codes.at(-1)!).length;
    return (event) => String(orderOffset + codes[event]).padStart(width, '0');
  }
  return (event) => (name === 'time' && codes[event] === 0 ? '' : String(codes[event]));
}

/**
 * Yields chunks of a CSV of the columns of `ratings.exportEvents()`, which `readRatings` reads back as the same data.
 * @param ratings The data to write.
 * @param options Cancellation, progress and threads.
 */
export async function* eventsToCsv(ratings: Ratings, options?: CallOptions): AsyncIterable<string> {
  const { columns, kind, flags, orderOffset } = await callOnHandle(
    getRatingsRef(ratings),
    'exportEvents',
    [],
    options,
  );
  const names = Object.keys(columns).map((name) => (name === 'rating' && kind === 'counts' ? 'count' : name));
  yield `${names.join()},${formatExportMarker(flags)}\n`;
  const formatters = Object.entries(columns).map(([name, column]) =>
    createCellFormatter(name, column, orderOffset),
  );
  const { length } = columns.item.codes;
  for (let start = 0; start < length; start += CHUNK_ROWS) {
    let chunk = '';
    for (let event = start; event < Math.min(length, start + CHUNK_ROWS); event++) {
      for (const formatEventCell of formatters) chunk += `${formatEventCell(event)},`;
      chunk += '\n';
    }
    yield chunk;
  }
}
