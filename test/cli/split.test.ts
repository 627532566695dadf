// @module-tag slow
import { existsSync, mkdirSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { readRatings, splitRatings } from '../../src/index.ts';
import { DAY, simulateLog, START } from '../evaluation/support.ts';
import {
  getErrorMessage,
  getJsonOutput,
  getOutput,
  runCommand,
  scratchDirectory,
  writeScratchFile,
} from './support.ts';

const SPECIAL_IDS = { u1: '007', u2: '=1+1', i0: '=2+2', i1: '07', i2: '7', i3: "'=2+2" };
const CONTENT = [
  'user,item,time',
  ...simulateLog().map(({ user, item, time }) => [
    SPECIAL_IDS[user] ?? user,
    SPECIAL_IDS[item] ?? item,
    time,
  ]),
].join('\n');
const input = writeScratchFile('log.csv', CONTENT);
const [trainFile, testFile] = ['train.csv', 'test.csv'].map((name) => join(scratchDirectory, name));
const OUTPUTS = ['--train', trainFile, '--test', testFile];

test.each([
  [{ folds: 3, seed: 4 }, 2],
  [{ split: 'holdout' }],
  [{ split: 'time' }],
  [{ cut: START + 80 * DAY }],
  [{ split: 'last' }],
])(
  "the files hold the library's split, and lists from them score as in evaluate: %j",
  { tags: ['slow'] },
  async (options, fold) => {
    const flags = Object.entries(options).flatMap(([name, value]) => [`--${name}`, String(value)]);
    await getOutput(['split', input, ...flags, ...(fold ? ['--fold', String(fold)] : []), ...OUTPUTS]);
    const parts = await splitRatings(await readRatings(input), { ...options, fold });
    expect(await (await readRatings(trainFile)).exportEvents()).toEqual(await parts.train.exportEvents());
    expect(await (await readRatings(testFile)).exportEvents()).toEqual(await parts.test.exportEvents());

    const model = ['--method', 'ease', '--count', '5'];
    const lists = writeScratchFile('lists.csv', await getOutput(['recommend', trainFile, ...model]));
    const actual = await getJsonOutput([
      'evaluate',
      trainFile,
      '--test',
      testFile,
      '--lists',
      lists,
      '--count',
      '5',
    ]);
    const expected = (await getJsonOutput(['evaluate', input, ...flags, ...model])).folds[(fold ?? 1) - 1];
    for (const metric of ['recall', 'ndcg', 'mrr']) expect(actual[metric]).toBeCloseTo(expected[metric], 10);
  },
);

test("the files of the split 'sessions' give evaluate's result", { tags: ['slow'] }, async () => {
  const rows = simulateLog().map(({ user, item }, row) => [user, item, START + DAY * (row % 150) + row]);
  const clicks = writeScratchFile('clicks.csv', ['session,item,time', ...rows].join('\n'));
  await getOutput(['split', clicks, '--split', 'sessions', ...OUTPUTS]);
  const flags = ['--split', 'sessions', '--method', 'ease', '--count', '5'];
  const { recall, mrr, tested } = await getJsonOutput(['evaluate', clicks, ...flags]);
  expect(await getJsonOutput(['evaluate', trainFile, '--test', testFile, ...flags])).toMatchObject({
    recall,
    mrr,
    tested,
  });
});

test('the k-core flags filter the ratings, and not a test file', async () => {
  const core = ['--min-user-ratings', '8', '--min-item-ratings', '12'];
  const { stderr, stdout } = await runCommand(['split', input, ...core, ...OUTPUTS, '--json']);
  expect(stderr).toMatch(/Removed \d+ users, \d+ items/);
  const { summary } = await readRatings(input, { minUserRatings: 8, minItemRatings: 12 });
  const { train, test: heldOut } = JSON.parse(stdout);
  expect(train.ratings + heldOut.ratings).toBe(summary.ratings);
  const flags = ['--test', testFile, '--method', 'popular', '--min-user-ratings', '4'];
  expect((await getJsonOutput(['evaluate', trainFile, ...flags])).tested).toBe(heldOut.ratings);
  expect(await getErrorMessage(['inspect', input, '--min-item-ratings', '999'])).toMatch(
    /No rating is left under the --min-item-ratings of 999/,
  );
});

test('no input is overwritten, and the outputs differ', async () => {
  const [link, unused] = ['link.csv', 'unused.csv'].map((name) => join(scratchDirectory, name));
  symlinkSync(input, link);
  mkdirSync(join(scratchDirectory, 'data'));
  const nested = writeScratchFile('data/train.csv', CONTENT);
  const getRejection = (source, train, test) =>
    getErrorMessage(['split', source, '--train', train, '--test', test]);
  expect(await getRejection(input, unused, link)).toMatch(/is one of the inputs/);
  expect(await getRejection(join(scratchDirectory, 'data'), nested, unused)).toMatch(
    /inside the input directory/,
  );
  expect(await getRejection(input, unused, `${scratchDirectory}/./unused.csv`)).toMatch(/the same file/);
  expect([input, nested].map((path) => readFileSync(path, 'utf8'))).toEqual([CONTENT, CONTENT]);
  expect(existsSync(unused)).toBe(false);
});
