/** Files that users have saved must go on giving the same lists. Never regenerate these: fix the reader. */
import { readdirSync, readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { loadModel } from '../../src/index.ts';
import { formats } from '../../src/models/formats.ts';
import { VERSION } from '../../src/storage/layout.ts';
import { resolveFixturePath } from '../support/data.ts';
import { unpackFile } from './support.ts';

const readFixture = (name) => readFileSync(resolveFixturePath(`models/${name}`));
const listFixtures = (version) =>
  readdirSync(resolveFixturePath(`models/v${version}`))
    .filter((name) => name.endsWith('.covarec'))
    .map((name) => `v${version}/${name}`);
const files = Array.from({ length: VERSION }, (_, index) => listFixtures(index + 1)).flat();

/** A faster kernel may round differently. */
const allowRounding = (key, value) =>
  key === 'score' || key === 'rating' ? expect.closeTo(value, 3) : value;

test.each(files)(
  '%s gives the results that it gave when it was saved, and when saved again',
  async (name) => {
    const model = await loadModel(readFixture(name));
    const resaved = await loadModel(await model.save({ includeUsers: model.info.users > 0 }));
    for (const { call, args, gives } of JSON.parse(readFixture(name.replace('.covarec', '.json'))))
      for (const loaded of [model, resaved])
        expect(await loaded[call](...args), call).toEqual(JSON.parse(JSON.stringify(gives), allowRounding));
  },
);

test.each(listFixtures(1))(
  '%s is published anew, or says that it must be',
  { tags: ['slow'] },
  async (name) => {
    const { info } = await loadModel(await (await loadModel(readFixture(name))).save());
    expect(info.protection !== undefined).toBe(name.includes('with-users'));
    expect(/may give away/.test(info.notes.join())).toBe(!name.includes('with-users'));
  },
);

test('a version 1 file has personal weights to migrate', () => {
  expect(
    listFixtures(1).some((name) =>
      JSON.stringify(unpackFile(readFixture(name)).manifest).includes('"personal"'),
    ),
  ).toBe(true);
});

test('every format has a file of this version; scripts/make-model-fixtures.ts adds one', () => {
  const listFormats = ({ form, members = [] }) => [form, ...members.flatMap(listFormats)];
  const models = listFixtures(VERSION).map((name) => unpackFile(readFixture(name)).manifest.model);
  expect(
    new Set(models.flatMap(({ fitted, carts = fitted }) => [fitted, carts].flatMap(listFormats))),
  ).toEqual(new Set(Object.keys(formats)));
  for (const key of ['carts', 'trend'])
    expect(
      models.some((model) => model[key]),
      key,
    ).toBe(true);
});

test('the keys that version 3 added are in a file of that version', () => {
  const manifests = JSON.stringify(listFixtures(3).map((name) => unpackFile(readFixture(name)).manifest));
  for (const key of ['contentMix', 'withdrawn', 'userTexts', 'anonymous', 'eventTypes', 'typeDictionary'])
    expect(manifests).toContain(`"${key}"`);
});
