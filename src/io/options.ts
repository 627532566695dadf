import * as v from 'valibot';
import { defineBoolean, defineChoice, defineIdList, defineInteger, defineStructured } from '../options.ts';
import { COLUMN_ROLES, LAYOUTS } from '../roles.ts';
import { resolveEncoding } from './formats/text.ts';

const column = v.nullish(v.union([v.string(), v.pipe(v.number(), v.integer(), v.minValue(1))]));
const minRatings = defineInteger({ min: 0, help: 'The k of the k-core.' });

export const readOptions = {
  columns: defineStructured(
    v.strictObject(v.entriesFromList(COLUMN_ROLES, column)),
    `an object that maps any of ${COLUMN_ROLES.join(', ')} to a column name, a position from 1, or null`,
    'The column of each role.',
  ),
  layout: defineChoice(LAYOUTS, { help: 'The layout of the rows.' }),
  delimiter: defineStructured(
    v.pipe(
      v.string(),
      v.check((text) => /^[^"\r\n]{1,8}$/.test(text)),
    ),
    '1 to 8 characters, without quotes or line breaks',
    'The cell delimiter.',
  ),
  encoding: defineStructured(
    v.pipe(
      v.string(),
      v.check((label) => resolveEncoding(label) !== undefined),
    ),
    'the name of a text encoding, such as "windows-1251", "shift_jis" or "gbk"',
    'The encoding of text that is not UTF-8.',
  ),
  header: defineBoolean({ help: 'Whether the first row names the columns.' }),
  kind: defineChoice(['ratings', 'counts', 'events'], { help: 'The kind of the values.' }),
  missing: defineStructured(
    v.union([v.string(), v.number()]),
    'a number or text',
    'The value that means "not rated".',
  ),
  unrated: defineStructured(
    v.union([v.pipe(v.number(), v.finite()), v.literal(false)]),
    'a number or false',
    'The rating that means "had but not rated".',
  ),
  eventWeights: defineStructured(
    v.record(v.string(), v.pipe(v.number(), v.minValue(-1e6), v.maxValue(1e6))),
    'an object that maps event types to numbers',
    'The weight of each event type.',
  ),
  ignoreItems: defineIdList('Items to exclude.'),
  minUserRatings: minRatings,
  minItemRatings: minRatings,
};
