// An unsuitable split is reported before any training, with a split that works.
import { expect, test } from 'vitest';
import { checkSplit, compare, evaluate, readRatings } from '../../src/index.ts';
import { matchError } from '../support/ratings.ts';
import { DAY, simulateLog, START } from './support.ts';
import { simulateClicks } from './visitors.ts';

const clicks = simulateClicks();
const cut = START + 25 * DAY;
const returning = [0, 1, 2].map((k) => ({ user: `s${k}`, item: 'new', time: cut + 4 * DAY }));
const matchNote = (code, split) => ({ code, params: { remedies: [{ options: { split } }] } });

test('a split by time of a click log warns before training, and offers sessions', async () => {
  const ratings = await readRatings([...clicks, ...returning]);
  const [expected] = await checkSplit(ratings, { cut });
  expect(expected).toMatchObject(matchNote('LOW_COVERAGE', 'sessions'));
  expect(expected.message).toMatch(
    /^Only 3 of the 53 users .* as in a click log.* set "split" to "sessions"/,
  );

  // This method fails in training, for lack of ratings, so the warning cannot have come after it.
  const warnings = [];
  const failing = { cut, onWarning: (note) => warnings.push(note) };
  await expect(evaluate(ratings, { method: 'rmf', ...failing })).rejects.toThrow(/rating/);
  expect(warnings).toEqual([expected]);

  const calls = [];
  const callbacks = { onWarning: ({ code }) => calls.push(code), onResult: (_, index) => calls.push(index) };
  const results = await compare(ratings, [{ method: 'popular' }, { method: 'slim' }], { cut, ...callbacks });
  expect(calls).toEqual(['LOW_COVERAGE', 0, 1]);
  expect(results.map(({ notes }) => notes[0])).toEqual([expected.message, expected.message]);
});

test('a test set of new users is an error that offers sessions', async () => {
  const ratings = await readRatings(clicks.filter(({ time }) => time < cut));
  const test = await readRatings(clicks.filter(({ time }) => time >= cut));
  await expect(evaluate(ratings, { test })).rejects.toMatchObject({
    ...matchError('UNSUITABLE_DATA', /^None of the 50 users in the test set/),
    note: matchNote('ONLY_NEW_USERS', 'sessions'),
  });
  expect(await checkSplit(ratings, { test, split: 'sessions' })).toEqual([]);
});

test('random folds of a click log offer sessions, and a log of returning customers gets no note', async () => {
  expect(await checkSplit(await readRatings(clicks))).toMatchObject([matchNote('NEW_USERS', 'sessions')]);
  const purchases = await readRatings(simulateLog());
  for (const split of ['folds', 'time', 'last']) expect(await checkSplit(purchases, { split })).toEqual([]);
});

test('sessions of single purchases offer the split that tests their users', async () => {
  const purchases = await readRatings(simulateLog());
  expect(await checkSplit(purchases, { split: 'sessions' })).toMatchObject([
    matchNote('LOW_COVERAGE', 'last'),
  ]);
});
