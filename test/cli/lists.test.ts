import { csvFormatRows, csvParse } from 'd3-dsv';
import { beforeAll, describe, expect, test } from 'vitest';
import { readRatings, train } from '../../src/index.ts';
import { samplePaths } from '../support/data.ts';
import { getErrorMessage, getJsonOutput, getOutput, runCommand, writeScratchFile } from './support.ts';

const USER = 'amber-otter';
const SAMPLE_ARGS = [...samplePaths, '--method', 'covariance'];
let ratings, model;

beforeAll(async () => {
  ratings = await readRatings(samplePaths);
  model = await train(ratings, { method: 'covariance' });
});

function expectRows(rows, list, column) {
  expect(rows.map((row) => [Number(row.rank), row[column], row.title])).toEqual(
    list.map(({ item, title }, place) => [place + 1, item, title]),
  );
  rows.forEach((row, place) => expect(Number(row.score)).toBeCloseTo(list[place].score, 4));
}

describe('recommend', () => {
  test("prints everyone's list, and one user's as the same rows", async () => {
    const all = csvParse(await getOutput(['recommend', ...SAMPLE_ARGS, '--count', '3']));
    expect(all.columns).toEqual(['user', 'rank', 'item', 'score', 'title']);
    expect(all).toHaveLength(3 * ratings.summary.users);
    const one = csvParse(await getOutput(['recommend', ...SAMPLE_ARGS, '--count', '3', '--user', USER]));
    expect([...one]).toEqual(all.filter(({ user }) => user === USER));
    expectRows(one, await model.recommend(USER, { count: 3 }), 'item');
  });

  test("flags are the library's options, and --json prints what it returns", async () => {
    const flags =
      '--reduction nmf --rank 7 --min-rating 3.5 --penalized-share 1 --include-seen --exclude 1 --exclude 2';
    const tuned = await train(ratings, { reduction: 'nmf', rank: 7, minRating: 3.5 });
    expect(await getJsonOutput(['recommend', ...samplePaths, '--user', USER, ...flags.split(' ')])).toEqual(
      await tuned.recommend(USER, { penalizedShare: 1, includeSeen: true, exclude: [1, 2] }),
    );
  });

  test('a history passes over an unknown item and says so, but needs a known one', async () => {
    const { stdout, stderr } = await runCommand([
      'recommend',
      ...SAMPLE_ARGS,
      '--history',
      '5',
      '--history',
      'nope',
    ]);
    expectRows(csvParse(stdout), await model.recommendFor(['5']), 'item');
    expect(stderr).toContain('"nope"');
    expect(await getErrorMessage(['recommend', ...SAMPLE_ARGS, '--history', 'nope'])).toContain('"nope"');
  });
});

test("similar prints every item's list, or one", async () => {
  const expected = await model.similarItems('5', { count: 4 });
  const all = csvParse(await getOutput(['similar', ...SAMPLE_ARGS, '--count', '4']));
  expect(all.columns).toEqual(['item', 'rank', 'similar', 'score', 'title']);
  const one = csvParse(await getOutput(['similar', ...SAMPLE_ARGS, '--count', '4', '--item', '5']));
  expect([...one]).toEqual(all.filter(({ item }) => item === '5'));
  expectRows(one, expected, 'similar');
});

describe('awkward ids', () => {
  const ids = ['=1+1', '\x1b[2Jwipe', '\x9b31mred', 'a,"b"', '__proto__', '@cmd', 'right\u202eleft', '007'];
  const rows = ids.flatMap((user, u) =>
    [0, 1, 3].map((step) => [user, ids[(u + step) % ids.length], 1 + step]),
  );
  const file = writeScratchFile('awkward.csv', csvFormatRows([['user', 'item', 'rating'], ...rows]));
  const obeyed = /[^\P{Cc}\n]|\u202e/u;

  test('reach neither a terminal nor a spreadsheet as commands', async () => {
    const runs = [
      ['recommend'],
      ['inspect'],
      ['recommend', '--user', '\x9b\x1b[1m'],
      ['inspect', '--\x1b[1m'],
    ];
    for (const { stdout, stderr } of await Promise.all(runs.map((args) => runCommand([...args, file]))))
      expect(stdout + stderr).not.toMatch(obeyed);
    const users = csvParse(await getOutput(['recommend', file])).map(({ user }) => user);
    expect(users).toEqual(expect.arrayContaining(["'=1+1", "'@cmd", '\\u001b[2Jwipe', 'a,"b"', '007']));
  });

  test('are exact in JSON', async () => {
    const text = await getOutput(['recommend', file, '--json']);
    expect(text).not.toMatch(obeyed);
    const { users, items, lengths } = JSON.parse(text);
    expect([users.toSorted(), items.toSorted()]).toEqual([ids.toSorted(), ids.toSorted()]);
    expect(lengths).toEqual(ids.map(() => 5));
  });
});
