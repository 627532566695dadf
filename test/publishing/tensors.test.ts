import { expect, test } from 'vitest';
import { formats } from '../../src/models/formats.ts';
import { mapPublicTensors } from '../../src/publishing/tensors.ts';

const job = { engine: { formats } };
const vector = Float32Array.of(1, 2);
const sparse = { rows: 1, columns: 1, rowOffsets: Uint32Array.of(0, 0), indices: new Uint32Array() };
const createFitted = (format, sections) => ({ format, numbers: {}, shared: {}, perItem: {}, ...sections });
const createBlend = (member) => createFitted('blend', { shared: { weights: vector }, members: [member] });

test('each tensor is transformed by its declared kind, and perUser is dropped', async () => {
  const member = createFitted('trending', { perItem: { buyers: vector }, perUser: { vector } });
  const actual = await mapPublicTensors(job, createBlend(member), {
    totals: (totals) => totals.toReversed(),
  });
  expect(actual).toEqual(
    createBlend(createFitted('trending', { perItem: { buyers: Float32Array.of(2, 1) } })),
  );
});

test.each([
  ['shared.extra', createFitted('trending', { shared: { extra: vector } })],
  ['perItem.extra', createFitted('trending', { perItem: { buyers: vector, extra: vector } })],
  ['perItem.buyers', createFitted('trending', { perItem: { buyers: sparse } })],
  ['shared.byItem', createFitted('easeUsers', { shared: { byItem: sparse } })],
  ['shared.scales', createFitted('easeItems', { shared: { scales: vector } })],
])('%s is rejected, in a member too, unless its format declares it as what it is', async (name, fitted) => {
  for (const model of [fitted, createBlend(fitted)])
    await expect(mapPublicTensors(job, model, {})).rejects.toThrow(
      `${fitted.format} does not declare how ${name}`,
    );
});
