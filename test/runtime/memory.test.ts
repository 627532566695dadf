import { expect, test } from 'vitest';
import { SharedHeap } from '../../src/runtime/heap.ts';
import { Pool } from '../../src/runtime/pool.ts';
import { transpose } from '../../src/linalg/transpose.ts';
import { trainModel } from '../../src/training/train.ts';
import { parseTrainConfig } from '../../src/training/config.ts';
import { methods } from '../../src/training/methods.ts';
import { evaluateRankings } from '../../src/evaluation/rankings.ts';
import { parseListRequest } from '../../src/pipeline/request.ts';
import { openServedModel } from '../../src/pipeline/served-model.ts';
import {
  createGrid,
  kernels,
  pool,
  createTestRandom,
  gridToSparse,
  runInJob,
  runOnThreads,
} from '../support/job.ts';

test('blocks never overlap, start as zeros, and merge again when freed', () => {
  const heap = new SharedHeap(kernels, 1024);
  const [random, whole, live] = [createTestRandom(1), heap.available, new Map()];
  for (let step = 1; step <= 3000; step++) {
    if (live.size > 0 && random() < 0.48) {
      const [address, block] = [...live][Math.floor(random() * live.size)];
      expect(block.every((word) => word === address)).toBe(true);
      heap.free(address);
      live.delete(address);
    } else {
      const words = Math.floor(random() * 500);
      const address = heap.allocate(4 * words);
      const block = new Uint32Array(heap.buffer, address, words);
      expect(block.every((word) => word === 0)).toBe(true);
      live.set(address, block.fill(address));
    }
  }
  for (const address of live.keys()) heap.free(address);
  expect([heap.used, heap.available]).toEqual([0, whole]);
  expect(() => heap.allocate(whole + 1)).toThrow(expect.objectContaining({ code: 'OUT_OF_MEMORY' }));
});

test('a child scope keeps what it returns and frees the rest, even if it fails', () =>
  runInJob(async (job) => {
    const before = job.heap.used;
    const { kept } = await job.withChildScope(
      async (job) => (job.array(Uint8Array, 6400), { kept: [job.array(Uint8Array, 64)] }),
    );
    expect(job.heap.used - before).toBe(kept[0].length);
    await expect(
      job.withChildScope(async (job) => Promise.reject(job.array(Uint8Array, 64) && new Error('failed'))),
    ).rejects.toThrow('failed');
    expect(job.heap.used - before).toBe(64);
  }));

test('a kernel refuses an array from outside the memory', () =>
  runInJob((job) =>
    expect(job.run('rowDots', { count: 1, work: 1 }, new Float32Array(4), 0, 0, 4)).rejects.toThrow(
      'outside',
    ),
  ));

test.each([1, 3])('a trap keeps its cause on %i threads, and the next call works', (threads) =>
  runOnThreads(threads, async (job) => {
    const x = job.array(Float32Array, 4).fill(2);
    await expect(job.run('rowDots', { count: 64, work: 1e9 }, x, x, x, 1e9)).rejects.toThrow(
      /rowDots failed.*out of bounds/,
    );
    await job.run('rowDots', { count: 1, work: 1 }, x, x, x, 4);
    expect(x[0]).toBe(16);
  }),
);

const high = new Pool(kernels);
// Never touched, so it costs no physical memory. What follows lies past 2 GiB.
high.heap.allocate(2 ** 31);

const idsOf = (count) => Array.from({ length: count }, (_, id) => `${100 + id}`);

test.each([
  ...Object.keys(methods).map((method) => ({ method })),
  { reduction: 'nmf', formulation: 'user', neighbors: 5 },
])('the kernels are right at addresses past 2 GiB: %j', async (options) => {
  const run = async (job) => {
    const random = createTestRandom(3);
    const cells = createGrid(90, 70, (i, j) =>
      random() < (i % 3 === j % 3 ? 0.5 : 0.1) ? 1 + Math.floor(5 * random()) : 0,
    );
    const { values: data, ...byUser } = gridToSparse(job, cells, true);
    const matrix = { kind: 'ratings', byUser, byItem: await transpose(job, byUser), values: { data } };
    const served = openServedModel(
      job,
      await trainModel(
        job,
        { users: idsOf(90), items: idsOf(70), catalog: {}, matrix },
        parseTrainConfig(job, options),
      ),
    );
    const heldOut = gridToSparse(
      job,
      createGrid(90, 70, (i, j) => Number(cells[i][j] === 0 && i % 3 === j % 3)),
    );
    const request = parseListRequest(job, served, { penalizedShare: 0.5 });
    return {
      address: byUser.rowOffsets.byteOffset,
      metrics: (await evaluateRankings(job, served, matrix, { test: heldOut }, request)).metrics,
    };
  };
  const [low, far] = [await runInJob(run, pool), await runInJob(run, high)];
  expect(far.address).toBeGreaterThan(2 ** 31);
  expect(low.metrics.ndcg).toBeGreaterThan(0);
  expect(far.metrics).toEqual(low.metrics);
});
