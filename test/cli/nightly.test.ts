// @module-tag slow
/** The nightly command of docs/shop.md, on exports that grow and on exports that were cut. */
import { copyFileSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { loadModel, readRatings, train } from '../../src/index.ts';
import { getErrorMessage, getJsonOutput, runCommand, scratchDirectory, writeScratchFile } from './support.ts';
import { packFile, unpackFile } from '../storage/support.ts';

const PRODUCTS = 'public/sample/products.csv';
const [HEADER, ...LINES] = readFileSync('public/sample/orders.csv', 'utf8').trimEnd().split('\n');

const writeExport = (rowCount) =>
  writeScratchFile(`orders-${rowCount}.csv`, [HEADER, ...LINES.slice(0, rowCount)].join('\n'));

const buildArguments = (rowCount, path, ...flags) => [
  ...['train', writeExport(rowCount), PRODUCTS, '--attributes', 'price', '--max-bytes', '250000'],
  ...[...flags, '-o', path],
];

describe('a chain of nights', { tags: ['slow'] }, () => {
  const path = join(scratchDirectory, 'shop.covarec');

  test('starts with a fallback, keeps its note, and ends as auto', async () => {
    const nights = [await getJsonOutput(buildArguments(400, path))];
    for (const rowCount of [500, 2000, 25_000, LINES.length])
      nights.push(await getJsonOutput(buildArguments(rowCount, path, '--from', path)));
    expect(nights.map(({ request }) => request.method)).toEqual(nights.map(() => 'auto'));
    for (const { method, notes } of nights.slice(0, 2)) {
      expect(method).toBe('content');
      expect(notes.join()).toMatch(/goes by content alone/);
    }
    const [grown, last] = nights.slice(-2);
    expect(last).toMatchObject({
      method: 'auto',
      members: grown.members,
      request: { tunedInteractions: grown.interactions },
    });
  });

  test('a cut export leaves the file as it was, unless it is forced', async () => {
    const before = readFileSync(path);
    for (const flags of [['--from', path], []])
      expect(await getErrorMessage(buildArguments(2000, path, ...flags))).toMatch(
        /was not replaced.*interactions.*--force/,
      );
    expect(readFileSync(path).equals(before)).toBe(true);

    const copy = join(scratchDirectory, 'forced.covarec');
    copyFileSync(path, copy);
    await getJsonOutput(buildArguments(2000, copy, '--from', path, '--force'));
    expect(readFileSync(copy).equals(before)).toBe(false);
  });

  test('a fallback does not replace a model of the same data', async () => {
    const flags = ['--from', path, '--min-raters', '100000'];
    expect(await getErrorMessage(buildArguments(LINES.length, path, ...flags))).toMatch(
      /fell back to the method content/,
    );
  });
});

test("a cut catalog does not replace a content site's model, and a file that is no model is replaced", async () => {
  const path = writeScratchFile('site.covarec', 'not a model');
  await getJsonOutput(['train', PRODUCTS, '-o', path]);
  const cut = writeScratchFile('cut.csv', readFileSync(PRODUCTS, 'utf8').split('\n').slice(0, 40).join('\n'));
  expect(await getErrorMessage(['train', cut, '-o', path])).toMatch(/was not replaced.* 39 items/);
});

test('the note on a fallback names the flag for a private file', async () => {
  const path = join(scratchDirectory, 'fallback.covarec');
  const { stderr } = await runCommand(buildArguments(400, path, '--method', 'slim'));
  expect(stderr).toMatch(/share too little .* pass --include-users\.$/m);
  expect(stderr).not.toContain('includeUsers');
});

describe('from follows what was asked for', () => {
  const readExport = (rowCount) => readRatings([writeExport(rowCount), PRODUCTS]);
  const publish = async (ratings, options) => loadModel(await (await train(ratings, options)).save());

  test('after a catalog alone', async () => {
    const from = await publish(await readRatings(PRODUCTS));
    expect(from.info.method).toBe('content');
    expect((await train(await readExport(2000), { from })).info.method).toBe('auto');
  });

  test('after a fallback of a named method, or after one that 0.2 wrote', async () => {
    const ratings = await readExport(400);
    const from = await publish(ratings, { method: 'itemknn', neighbors: 7 });
    expect(from.info.method).toBe('popular');
    expect((await train(ratings, { from })).info).toMatchObject({
      method: 'itemknn',
      options: { neighbors: 7 },
    });

    const file = unpackFile(await from.save());
    delete file.manifest.info.request;
    delete file.manifest.info.interactions;
    expect((await train(ratings, { from: await loadModel(packFile(file, 2)) })).info.method).toBe('auto');
  });

  test('after maxBytes lowered the rank', async () => {
    const ratings = await readRatings('public/sample/orders.csv');
    const model = await train(ratings, { method: 'wrmf', rank: 32, iterations: 2 });
    const from = await loadModel(await model.save({ maxBytes: 15_000 }));
    expect(from.info.options.rank).toBeLessThan(32);
    expect((await train(ratings, { from })).info.options.rank).toBe(32);
  });
});
