import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { readRatings, train } from '../../../src/index.ts';
import { resolveFixturePath } from '../../support/data.ts';

const resolveExportPath = (name) => resolveFixturePath(`inputs/exports/${name}`);
const EXPECTED = Object.entries(JSON.parse(readFileSync(resolveExportPath('expected.json'), 'utf8')));

test.each(EXPECTED)('%s', async (name, expected) => {
  const { why, options, mayAsk, mayRefuse, error, anItem, check, ...counts } = expected;
  let ratings = await readRatings(resolveExportPath(name), options).catch((caught) => caught);
  if (error) return void expect(ratings.code, why).toBe(error);
  if (mayRefuse && ratings instanceof Error)
    return void expect(['AMBIGUOUS_FILE', 'NOT_RATINGS']).toContain(ratings.code);
  if (mayAsk && ratings.code === 'AMBIGUOUS_FILE')
    ratings = await readRatings(resolveExportPath(name), mayAsk);
  expect(ratings.summary ?? ratings.message, why).toMatchObject(counts);
  if (anItem) expect((await ratings.findItems(anItem))[0].item).toBe(anItem);
  if (check) expect((await (await train(ratings)).recommend(check.user))[0].item, why).toBe(check.first);
});
