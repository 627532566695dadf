import { describe, expect, test } from 'vitest';
import { conclude } from '../../src/ui/state/conclusion.ts';
import { NdcgPairing } from '../../src/ui/state/ndcg-pairing.ts';

const USER_COUNT = 400;

/** Users differ by ±0.19 in every method, a standard error of about 0.01. Those of a method also differ by ±`noise`. */
function createResult(ndcg, { noise = 0, tested = 5000 } = {}) {
  const createColumn = (getCell) => Float64Array.from({ length: USER_COUNT }, (_, user) => getCell(user));
  const perUser = {
    user: Array.from({ length: USER_COUNT }, (_, user) => `u${user}`),
    fold: createColumn(() => 0),
    tested: createColumn(() => 1),
    ndcg: createColumn((user) => ndcg + (user & 1 ? 0.19 : -0.19) + (user & 2 ? noise : -noise)),
  };
  return { ndcg, ndcgError: 0.01, recall: 1 - ndcg, tested, curve: { recall: [] }, perUser };
}

/** Runs the methods of `results` in order, as the page does, and returns the entries that it stores. */
function createEntries(results) {
  const pairing = new NdcgPairing();
  return Object.entries(results).map(([method, result]) => ({
    method,
    label: method,
    ...pairing.addResult(method, result),
  }));
}

const concludeEntries = (entries) =>
  conclude(
    entries.find(({ method }) => method === 'popular'),
    entries.filter(({ method }) => method !== 'popular'),
  );
const concludeResults = (results) =>
  concludeEntries(createEntries({ popular: createResult(0.2), ...results }));

test('a clear lead is told as a ratio, or as a percentage where it is small', () => {
  const [A, B] = [createResult(0.25), createResult(0.46)];
  expect(concludeResults({ A, B })).toMatchObject({
    headline: '“B” scores 2.3 times as high as a best-seller list.',
    detail: expect.stringContaining('“B” scores 46.0% of what perfect lists would'),
    winner: { method: 'B' },
  });
  expect(concludeResults({ A }).headline).toContain('“A” scores 25% higher');
  expect(concludeResults({ popular: createResult(0), A }).headline).toContain('finds none');
});

test('a lead within the noise is called that', () => {
  const close = concludeResults({ A: createResult(0.22, { noise: 0.3 }) });
  expect(close.winner).toBeUndefined();
  expect(close.detail).toContain('within the noise: 2.0 points (95% interval: −1.0 to 5.0)');
  const B = createResult(0.46, { noise: 0.2 });
  expect(concludeResults({ A: createResult(0.45), B }).detail).toContain('over “A” is within the noise');
  expect(concludeResults({ A: createResult(0.3), B }).detail).not.toContain('noise');
});

test('a lead that only pairing shows is clear, in every order of the methods', () => {
  const results = {
    popular: createResult(0.2),
    weak: createResult(0.25),
    WRMF: createResult(0.33),
    EASE: createResult(0.345, { noise: 0.075 }),
  };
  const permute = (values) =>
    values.length < 2
      ? [values]
      : values.flatMap((first, index) => permute(values.toSpliced(index, 1)).map((rest) => [first, ...rest]));
  for (const order of permute(Object.entries(results))) {
    const entries = createEntries(Object.fromEntries(order));
    const { detail, winner } = concludeEntries(entries);
    expect(winner.method).toBe('EASE');
    expect(detail).toContain('That difference is clear: 14.5 points (95% interval: 13.8 to 15.2).');
    expect(detail).toContain('Its lead over “WRMF” is clear: 1.5 points (95% interval: 0.8 to 2.2).');
    expect(entries.some(({ result }) => result.perUser)).toBe(false);
  }
});

test('there is no winner where the data is thin or the best-sellers lead', () => {
  const thin = concludeResults({
    popular: createResult(0.2, { tested: 30 }),
    A: createResult(0.9, { tested: 30 }),
  });
  const beaten = concludeResults({ A: createResult(0.1) });
  expect([thin.winner, beaten.winner]).toEqual([undefined, undefined]);
  expect(thin.headline).toContain('too thin');
  expect(beaten.headline).toContain('best-seller list does best');
});

describe('a comparison that release 0.2 stored', () => {
  const concludeStored = (ndcgs) =>
    concludeEntries(
      Object.entries({ popular: 0.2, ...ndcgs }).map(([method, ndcg]) => ({
        method,
        label: method,
        result: { ndcg, ndcgError: 0.01, tested: 5000 },
      })),
    );

  test('keeps a verdict that its unpaired errors support', () => {
    expect(concludeStored({ A: 0.3, B: 0.46 })).toMatchObject({
      headline: '“B” scores 2.3 times as high as a best-seller list.',
      detail: expect.not.stringMatching(/noise|interval|Compare again/),
      winner: { method: 'B' },
    });
    expect(concludeStored({ A: 0.1 }).headline).toContain('best-seller list does best');
  });

  test('does not call a small lead noise', () => {
    const [runnerUp, baseline] = [concludeStored({ WRMF: 0.33, EASE: 0.345 }), concludeStored({ A: 0.22 })];
    expect(runnerUp.detail).toContain('Its lead over “WRMF” may or may not be real. Compare again');
    expect(baseline).toEqual({
      headline: 'These saved results are too close to call.',
      detail: expect.stringContaining('That difference may or may not be real. Compare again'),
    });
  });
});
