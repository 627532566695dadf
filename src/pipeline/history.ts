/** Parses a visitor's history, as the caller passes it. */
import * as v from 'valibot';
import { CATALOG_FIELDS } from '../data/dataset.ts';
import { getEventWeight, UNKNOWN_EVENT_WEIGHT } from '../data/events/weights.ts';
import {
  defineBoolean,
  defineNumber,
  defineStructured,
  idSchema,
  resolveOptions,
  validateValue,
} from '../options.ts';
import type { Interaction } from './queries.ts';

/** As seconds, a number this large would be after the year 5000, so it is read as milliseconds. */
const MIN_MILLISECONDS = 1e11;

const toSeconds = (time: Date | string | number): number =>
  Math.floor(typeof time === 'number' && time < MIN_MILLISECONDS ? time : new Date(time).getTime() / 1000);

const ENTRY_FIELDS = {
  item: defineStructured(idSchema, 'a string or a number', ''),
  rating: defineNumber({ help: '' }),
  liked: defineBoolean({ default: true, help: '' }),
  time: defineStructured(
    v.pipe(
      v.union([v.date(), v.string(), v.number()]),
      v.transform(toSeconds),
      v.integer(),
      v.minValue(0),
      v.maxValue(2 ** 32 - 1),
    ),
    'a date, its ISO text, or seconds since 1970',
    '',
  ),
  weight: defineNumber({ min: 0, max: 1e6, default: 1, help: '' }),
  event: defineStructured(v.string(), 'text, such as view', ''),
};

/** The fields of covarec's own results, ignored so that a list or a history can be passed back in. */
const IGNORED_FIELDS = [...CATALOG_FIELDS, 'attributes', 'score', 'contribution', 'shared', 'unrated'];

const HISTORY = {
  schema: v.array(v.union([idSchema, v.looseObject({ item: idSchema })])),
  expects: 'a list of item ids, or of objects with an item',
};

export const parseHistory = (history: unknown): (Omit<Interaction, 'item'> & { id: string })[] =>
  validateValue('A history', HISTORY, history).map((rawEntry) => {
    const entry = typeof rawEntry === 'string' ? { item: rawEntry } : rawEntry;
    const fields = Object.fromEntries(Object.entries(entry).filter(([key]) => !IGNORED_FIELDS.includes(key)));
    const { rating = NaN, liked, time = 0, weight, event } = resolveOptions(ENTRY_FIELDS, fields);
    const eventWeight = event === undefined ? 1 : (getEventWeight(event) ?? UNKNOWN_EVENT_WEIGHT);
    return { id: entry.item, rating, liked, time, weight: weight * eventWeight };
  });
