import { deflateSync } from 'node:zlib';
import { describe, expect, test } from 'vitest';
import { engineStatus, loadModel, readRatings, train } from '../../src/index.ts';
import { simulateRatings } from './simulated-ratings.ts';
import { listArrays, packFile, SETTINGS, unpackFile, USER_NEIGHBORS } from './support.ts';

const ratings = await readRatings(simulateRatings());
const publicBytes = await (await train(ratings, { rank: 2 })).save();
const privateBytes = await (
  await train(ratings, { rank: 2, minRating: 2, unknownWeight: 0 })
).save({ includeUsers: true });

const expectRejection = (bytes, message = /./, label = '') =>
  expect(loadModel(bytes), label).rejects.toMatchObject({
    code: 'BAD_MODEL_FILE',
    message: expect.stringMatching(message),
  });

/** The file after a change to its manifest or its numbers, with a checksum that is right again. */
function modifyFile(bytes, change) {
  const file = unpackFile(bytes);
  change(file.manifest, listArrays(file));
  return packFile(file);
}

test('a file that is written from the description of the format loads', async () => {
  const [written, saved] = [await loadModel(modifyFile(publicBytes, () => {})), await loadModel(publicBytes)];
  expect(written.info).toMatchObject({ method: 'covariance', items: 45 });
  expect(await written.recommendFor(['item-1'])).toEqual(await saved.recommendFor(['item-1']));
});

test('a file that is not a model', async () => {
  for (const text of ['', 'user,item\na,b\n', '<!doctype html><title>Not found</title>'])
    await expectRejection(new TextEncoder().encode(text), /is not a covarec model/);
});

test('a newer file', () =>
  expectRejection(publicBytes.with(8, 4), /newer format version 4\. Update covarec/));

test('a file that is truncated anywhere', async () => {
  for (let length = 8; length < publicBytes.length; length += 7)
    await expectRejection(publicBytes.slice(0, length), /cut short/);
});

test('a file with any byte altered, or one added', async () => {
  for (let index = 0; index < publicBytes.length; index++)
    await expectRejection(publicBytes.with(index, publicBytes[index] ^ (1 << (index % 8))));
  await expectRejection(new Uint8Array([...publicBytes, 0]), /altered/);
});

test.each([
  ['an unknown format', ({ model }) => (model.fitted.form = 'constructor'), /the format constructor/],
  [
    'an unknown tensor',
    ({ model }) => (model.fitted.members[0].shared.extra = 1),
    /fitted.members.shared.extra/,
  ],
  ['no content mix', ({ model }) => (model.fitted = model.fitted.members[0]), /fitted.format/],
  ['a nested content mix', ({ model }) => (model.fitted.members = [{ ...model.fitted }]), /members.0.format/],
  ['a content mix out of range', ({ model }) => (model.fitted.numbers.topCount = 0), /topCount/],
  ['an unknown array type', ({ model }) => (model.raters.$ = 'toString'), /array type/],
  ['a number out of range', ({ model }) => (model.fitted.members[0].numbers.nonNegative = 2), /nonNegative/],
  ['ids out of order', ({ items }) => items.reverse(), /items/],
  ['an id twice', ({ users }) => (users[1] = users[0]), /users/],
  ['an id too few', ({ items }) => items.pop(), /not valid/],
  ['titles of other items', ({ catalog }) => (catalog.title = ['One']), /catalog.title/],
  ['users without histories', ({ model }) => delete model.histories, /not valid/],
  [
    'a matrix that is not stored as one',
    ({ model }) =>
      (model.fitted.members[0].shared.gram = {
        rows: 2,
        columns: 2,
        stride: 4,
        data: { $: 'f32', length: 8 },
      }),
    /not valid: a matrix/,
  ],
])('a file with %s', (_, change, message) => expectRejection(modifyFile(privateBytes, change), message));

test.each([
  ['rated.byUser.indices', 0, 135],
  ['counted.byUser.indices', 1, 0],
  ['rated.byUser.starts', 0, 1],
  ['rated.byUser.starts', 5, 60_000],
  ['rated.byUser.starts', 400, 60_000],
  ['rated.values.data', 3, 200],
  ['perItem.solutions', 7, 1e30],
])('a file with a bad number in %s at %i', (name, index, value) =>
  expectRejection(
    modifyFile(
      privateBytes,
      (_, arrays) => (arrays.find(({ path }) => path.endsWith(name)).view[index] = value),
    ),
    /not valid/,
  ),
);

test('a published file whose arrays do not inflate, or inflate to too little', async () => {
  const { manifest, numbers } = unpackFile(publicBytes);
  const deflated = deflateSync(numbers);
  for (const rest of [
    numbers,
    deflated.subarray(0, -20),
    deflateSync(numbers.subarray(0, -1)),
    new Uint8Array(),
  ])
    await expectRejection(packFile({ manifest, numbers: rest }), /cannot be read/);
});

test('a malformed manifest', async () => {
  for (const manifest of [
    '',
    '{',
    'null',
    '[]',
    '{"model":1}',
    `{"model":${'['.repeat(1e5)}${']'.repeat(1e5)}}`,
  ])
    await expectRejection(packFile({ manifest, numbers: Buffer.alloc(0) }), /cannot be read/);
});

describe.each([...SETTINGS, USER_NEIGHBORS])('%j', (settings) => {
  test('every size and every number in its file is checked', { tags: ['slow'] }, async () => {
    const model = await train(ratings, settings);
    const { usedBytes } = await engineStatus();
    for (const bytes of [await model.save(), await model.save({ includeUsers: true })]) {
      for (const [index, { path, node, view }] of listArrays(unpackFile(bytes)).entries()) {
        const expectRejectionAfter = (change) =>
          expectRejection(
            modifyFile(bytes, (_, arrays) => change(arrays[index])),
            /not valid/,
            path,
          );
        for (const size of ['rows', 'columns', 'length'].filter((size) => size in node)) {
          // The number of quantiles is free.
          const invalidSizes = [-1, 0.5, 2 ** 31, ...(path === 'model.mainstream' ? [] : [node[size] - 1])];
          for (const value of invalidSizes) await expectRejectionAfter(({ node }) => (node[size] = value));
        }
        if (view.length > 0 && /^(matrix|f)/.test(node.$))
          await expectRejectionAfter(({ view }) => (view[view.length - 1] = NaN));
      }
    }
    expect((await engineStatus()).usedBytes).toBeLessThanOrEqual(usedBytes);
  });
});
