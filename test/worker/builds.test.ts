/** What each build lists is what it can use, and the page's build loads the full one only when it must. */
import { readFileSync } from 'node:fs';
import { setImmediate } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { Pool } from '../../src/runtime/pool.ts';
import { fullBuild } from '../../src/worker/builds/full.ts';
import { pageBuild } from '../../src/worker/builds/page.ts';
import { createEngine } from '../../src/worker/engine.ts';
import { HandleStore } from '../../src/worker/store.ts';
import { simulateRatings } from '../support/ratings.ts';
import { encodeCsv } from '../support/shop.ts';

const pool = new Pool(
  new WebAssembly.Module(readFileSync(new URL('../../build/kernels.wasm', import.meta.url))),
);
const file = {
  name: 'ratings.csv',
  bytes: encodeCsv(simulateRatings({ users: 60, items: 40, density: 0.3 })),
};

/** Starts an engine of `definition`, and reads `file` in it. */
async function startEngine(definition) {
  const [engine, store] = [createEngine(definition), new HandleStore()];
  const call = (name, ...args) =>
    engine({ name, args }, { pool, threads: 1, canceled: false, nextTurn: setImmediate }, { store });
  const { handle: ratings } = await call('readRatings', [file], {});
  return { call, ratings, train: async (method) => (await call('train', ratings, { method })).handle };
}

test('an engine has only the re-rankers that its definition lists', async () => {
  const { call, train } = await startEngine({ ...fullBuild, rerankers: [] });
  const model = await train('popular');
  expect(await call('recommend', model, 'u1', {})).toHaveLength(10);
  await expect(call('recommend', model, 'u1', { diversity: 0.5 })).rejects.toMatchObject({
    code: 'BAD_OPTION',
  });
});

test("the page's build makes its first lists alone, and then switches to the full build", async () => {
  const full = await startEngine(fullBuild);
  const [covariance, slim] = [await full.train('covariance'), await full.train('slim')];
  const { call, train, ratings } = await startEngine(pageBuild);
  const findSuperset = () => pageBuild.loadSuperset({ name: 'engineStatus', args: [] });

  const firstModel = await train('covariance');
  expect(await call('recommend', firstModel, 'u1', {})).toEqual(
    await full.call('recommend', covariance, 'u1', {}),
  );
  expect(await findSuperset()).toBeUndefined();

  // The ratings are disposed of while the full build is still loading.
  const [secondModel] = await Promise.all([train('slim'), call('dispose', ratings)]);
  expect(await findSuperset()).toBe(fullBuild);
  expect(await call('recommend', secondModel, 'u1', {})).toEqual(
    await full.call('recommend', slim, 'u1', {}),
  );
  expect(await call('explain', firstModel, 'u1', 'i2', {})).toEqual(
    await full.call('explain', covariance, 'u1', 'i2', {}),
  );
});
