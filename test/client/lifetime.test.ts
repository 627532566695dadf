// @module-tag slow
import { execFileSync } from 'node:child_process';
import { availableParallelism } from 'node:os';
import { Worker } from 'node:worker_threads';
import { expect, test, vi } from 'vitest';
import { engineStatus, evaluate, loadModel, readRatings, train } from '../../src/index.ts';
import { createTestRandom } from '../support/job.ts';
import { serializeLists, matchError, simulateRatings } from '../support/ratings.ts';
import { encodeCsv, simulateShop } from '../support/shop.ts';

const records = simulateRatings();
const longRunning = { reduction: 'nmf', rank: 128, folds: 100 };

/** Runs a program against the built package, and returns the JSON that it prints. */
function runProgram(body, ...flags) {
  const library = JSON.stringify(new URL('../../dist/node.js', import.meta.url).href);
  const input = `import { engineStatus, readRatings, train } from ${library}; const records = ${JSON.stringify(records)}; ${body}`;
  return JSON.parse(
    execFileSync(process.execPath, ['--input-type=module', ...flags], {
      input,
      encoding: 'utf8',
      timeout: 110_000,
    }),
  );
}

test('there is a thread per core, up to 8', async () => {
  await expect
    .poll(async () => (await engineStatus()).threads, { timeout: 20_000 })
    .toBe(Math.min(8, availableParallelism()));
});

test('a model outlives its ratings, and a disposed handle gives DISPOSED', async () => {
  const ratings = await readRatings(records);
  const model = await train(ratings);
  const before = await model.recommend('u1');
  await ratings.dispose();
  await readRatings(simulateRatings({ seed: 2 }));
  expect(await model.recommend('u1')).toEqual(before);
  await expect(train(ratings)).rejects.toMatchObject(matchError('DISPOSED'));
  await model.dispose();
  await model.dispose();
  await expect(model.recommend('u1')).rejects.toMatchObject(matchError('DISPOSED'));
});

test('disposing of ratings during a call does not affect the call', async () => {
  const [first, second] = [await readRatings(records), await readRatings(records)];
  const running = evaluate(first, { reduction: 'nmf' });
  await first.dispose();
  await readRatings(simulateRatings({ seed: 3 }));
  expect(await running).toEqual(await evaluate(second, { reduction: 'nmf' }));
});

test('a call that first opens a file is not overtaken by dispose', async () => {
  const ratings = await readRatings([
    new File(['user,item\na,1\nb,1\nb,2\n'], 'ratings.csv'),
    new File(['item,title\n1,Heat (1995)\n2,Up (2009)\n'], 'films.csv'),
  ]);
  const diary = 'Date,Name,Year,Letterboxd URI,Rating\n2020-01-01,Heat,1995,https://boxd.it/a,5\n';
  const [{ history }] = await Promise.all([
    ratings.matchExport(new File([diary], 'ratings.csv')),
    ratings.dispose(),
  ]);
  expect(history).toMatchObject([{ item: '1' }]);
  await expect(ratings.profile()).rejects.toMatchObject(matchError('DISPOSED'));
});

test('a short call is answered while a long one runs', async () => {
  const ratings = await readRatings(records);
  const model = await train(ratings);
  const controller = new AbortController();
  const long = evaluate(ratings, { ...longRunning, signal: controller.signal });
  expect(await Promise.race([long, model.recommend('u1')])).toHaveLength(10);
  controller.abort();
  await expect(long).rejects.toMatchObject(matchError('CANCELED'));
});

test('calls overlap, and a cancel at any moment does not affect the others', { tags: ['slow'] }, async () => {
  const [small, large] = [
    await readRatings(records),
    await readRatings(simulateRatings({ users: 1500, items: 600 })),
  ];
  // `auto` fits many models, so it outlasts the latest cancel on the small data too.
  const configs = [
    [small, { method: 'auto' }],
    [large, { reduction: 'nmf' }],
    [large, { formulation: 'user', neighbors: 20 }],
  ];
  const trainAndRecommend = async ([ratings, options], signal) => {
    const model = await train(ratings, { ...options, signal });
    return model.recommendAll({ penalizedShare: 0.5, signal }).then(serializeLists).finally(model.dispose);
  };
  const expected = [];
  for (const config of configs) expected.push(await trainAndRecommend(config));
  const { usedBytes } = await engineStatus();
  const random = createTestRandom(1);
  for (let round = 0; round < 12; round++) {
    const canceledCalls = configs.map((config) =>
      trainAndRecommend(config, AbortSignal.timeout(Math.floor(120 * random()))).catch(({ code }) => code),
    );
    const results = await Promise.all(configs.map((config) => trainAndRecommend(config)));
    expect(results.map((bits, k) => bits === expected[k])).toEqual([true, true, true]);
    for (const [k, outcome] of (await Promise.all(canceledCalls)).entries())
      expect([expected[k], 'CANCELED'].includes(outcome)).toBe(true);
  }
  await expect
    .poll(async () => (await engineStatus()).usedBytes, { timeout: 20_000 })
    .toBeLessThanOrEqual(usedBytes);
});

test('an error in onProgress rejects the call', async () => {
  const onProgress = () => {
    throw new Error('from the callback');
  };
  await expect(train(await readRatings(records), { onProgress })).rejects.toThrow('from the callback');
});

test('if the worker dies its calls reject, and a new readRatings works', async () => {
  const refSpy = vi.spyOn(Worker.prototype, 'ref');
  const ratings = await readRatings(records);
  const model = await train(ratings);
  const before = await model.recommend('u1');
  const onProgress = vi.fn();
  const running = evaluate(ratings, { ...longRunning, onProgress }).catch((error) => error);
  await expect.poll(() => onProgress.mock.calls).not.toHaveLength(0);
  await refSpy.mock.contexts.at(-1).terminate();
  refSpy.mockRestore();
  expect(await running).toMatchObject(matchError('WORKER_LOST'));
  await expect(model.recommend('u1')).rejects.toMatchObject(matchError('WORKER_LOST'));
  await model.dispose();
  expect(await (await train(await readRatings(records))).recommend('u1')).toEqual(before);
});

test('idle workers let Node exit, and busy ones keep it', () => {
  expect(
    runProgram(
      `train(await readRatings(records)).then((model) => model.recommend('u1')).then((list) => console.log(list.length));`,
    ),
  ).toBe(10);
});

test.each(['with dispose', 'with garbage collection'])(
  '500 rounds leak no memory, %s',
  { tags: ['slow'] },
  (how) => {
    const disposes = how === 'with dispose';
    const [early, late] = runProgram(
      `async function runRound() {
      const ratings = await readRatings(records);
      const model = await train(ratings, { rank: 8 });
      await model.recommend('u1', { penalizedShare: 0.5 });
      if (${disposes}) await Promise.all([model.dispose(), ratings.dispose()]);
    }
    async function measureAfter(rounds) {
      for (let round = 1; round <= rounds; round++) {
        await runRound();
        if (round % 10 === 0) gc();
      }
      // Finalizers run only when the event loop is idle.
      for (let tries = 0; tries < 100 && (await engineStatus()).handles > 0; tries++) {
        gc();
        await new Promise((resolve) => setTimeout(resolve, 20));
      }
      return { ...(await engineStatus()), heap: process.memoryUsage().heapUsed };
    }
    console.log(JSON.stringify([await measureAfter(50), await measureAfter(450)]));`,
      '--expose-gc',
    );
    expect(late).toMatchObject({ handles: 0, usedBytes: early.usedBytes, memoryBytes: early.memoryBytes });
    expect(late.heap).toBeLessThan(early.heap + 2e6);
  },
);

const { products } = simulateShop({ items: 60, unsold: 5 });
const log = simulateRatings({ users: 150, items: 60, density: 0.15 });

/** Every re-ranker, with rules that no earlier round has had. */
const createRules = (round) => ({
  where: { price: { max: 60 + round } },
  boost: { where: { price: { min: round } }, by: 1.5 },
  pin: [`i${round % 60}`],
  maxPer: { brand: 4 },
  diversity: 0.3,
  penalizedShare: 1,
});

/** The memory in use after `warmupCount` rounds, and after four times as many more. */
async function measureUsedBytes(warmupCount, runRound) {
  const samples = [];
  for (let round = 1; round <= 5 * warmupCount; round++) {
    await runRound(round);
    if (round % (4 * warmupCount) === warmupCount) samples.push((await engineStatus()).usedBytes);
  }
  return samples;
}

test.each(['slim', 'itemknn', 'sequence', 'trending', 'content', 'auto'])(
  '%s leaks no memory through training, saving, loading and every re-ranker',
  { tags: ['slow'] },
  async (method) => {
    const ratings = await readRatings([...log, new File([encodeCsv(products)], 'products.csv')]);
    const buildModel = async () => {
      const model = await train(ratings, { method });
      await model.recommendAll(createRules(0));
      await model.boughtTogether(['i1']);
      const loaded = await loadModel(await model.save());
      const updated = await loaded.withCatalog(products.slice(1));
      await Promise.all([model.dispose(), loaded.dispose()]);
      return updated;
    };
    const [early, late] = await measureUsedBytes(1, async () => (await buildModel()).dispose());
    expect(late).toBeLessThanOrEqual(early);

    const served = await buildModel();
    const [soon, later] = await measureUsedBytes(40, (round) =>
      served.recommendFor(['i1', `i${round % 60}`], createRules(round)),
    );
    expect(later).toBeLessThanOrEqual(soon);
    await Promise.all([served.dispose(), ratings.dispose()]);
  },
);
