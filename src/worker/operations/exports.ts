import { splitOptions } from '../../evaluation/split-options.ts';
import { splitResult } from '../../evaluation/split-ratings.ts';
import { extractSplitSettings } from '../../evaluation/splits.ts';
import { exportEvents as exportColumns, type ExportedEvents } from '../../io/export-events.ts';
import type { ReadResult } from '../../io/read-result.ts';
import { defineInteger, resolveOptions } from '../../options.ts';
import { trainOptions } from '../../training/config.ts';
import type { Context } from '../context.ts';
import type { Handle } from '../store.ts';
import { openRatings, type OpenedRatings } from './open-ratings.ts';

const { count: _count, ...partitionOptions } = splitOptions;
const fold = defineInteger({ min: 1, help: 'The fold that is held out' });

export async function splitRatings(
  context: Context,
  ratings: Handle<ReadResult>,
  rawOptions: object,
): Promise<Record<'train' | 'test', OpenedRatings>> {
  const [settings, rest] = extractSplitSettings(rawOptions);
  // `rest` has no split option. They are declared so that the error for an unknown option lists them.
  const options = resolveOptions({ ...partitionOptions, seed: trainOptions.seed, fold }, rest);
  const { train, test } = await splitResult(context.job, context.resolveHandle(ratings), settings, options);
  return { train: openRatings(context, train), test: openRatings(context, test) };
}

export async function exportEvents(
  context: Context,
  ratings: Handle<ReadResult>,
  rawOptions: object,
): Promise<ExportedEvents> {
  resolveOptions({}, rawOptions);
  const events = await exportColumns(context.job, context.resolveHandle(ratings));
  context.environment.transfer!(...Object.values(events.columns).map(({ codes }) => codes));
  return events;
}
