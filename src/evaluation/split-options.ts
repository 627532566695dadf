import * as v from 'valibot';
import { TimeParser } from '../io/cells/times.ts';
import { defineChoice, defineInteger, defineNumber, defineStructured, type Option } from '../options.ts';

/** Parses `time` like a file's time cell. Returns 0 if it is invalid, or if its day and month are ambiguous. */
function parseSeconds(time: Date | number | string): number {
  const parser = new TimeParser();
  const seconds = parser.parse(time instanceof Date ? time.toJSON() : String(time).trim());
  return parser.dateOrders.has('either') ? 0 : seconds;
}

const defineTime = (help: string): Option<number | undefined> =>
  defineStructured(
    v.pipe(v.union([v.date(), v.number(), v.string()]), v.transform(parseSeconds), v.minValue(1)),
    'a date such as 2024-03-01, a Date, or seconds since 1970',
    `${help}, in UTC unless it names a zone`,
  );

export const splitOptions = {
  split: defineChoice(['folds', 'holdout', 'time', 'last', 'sessions'], {
    default: 'folds',
    help: "Which ratings are held out: each fold in turn, a random fraction, the latest, each user's last, or the latest sessions",
  }),
  folds: defineInteger({ min: 2, max: 100, default: 10, help: 'The number of folds' }),
  testShare: defineNumber({
    min: 0.001,
    max: 0.9,
    default: 0.1,
    help: 'The fraction that a holdout, time or sessions holds out',
  }),
  cut: defineTime('Train on what came before this time'),
  until: defineTime('Test what came from the cut up to this time'),
  count: defineInteger({
    min: 1,
    max: 100_000,
    default: 20,
    help: 'The length of the lists that are evaluated',
  }),
};
