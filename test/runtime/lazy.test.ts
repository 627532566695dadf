import { setImmediate } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { Job } from '../../src/runtime/job.ts';
import { lazy } from '../../src/runtime/lazy.ts';
import { pool, runInJob } from '../support/job.ts';

/** Starts 20 calls that need one slow build, and cancels some while it runs. */
function burst(canceled) {
  return runInJob(async (scope) => {
    const before = pool.heap.used;
    let [builds, peak] = [0, 0];
    const table = lazy(scope, async (job) => {
      builds++;
      const numbers = job.array(Uint8Array, 1 << 20);
      for (let slice = 0; slice < 3; slice++) await job.yieldControl(true);
      peak = Math.max(peak, pool.heap.used - before);
      return numbers;
    });
    const calls = Array.from({ length: 20 }, () => ({
      pool,
      threads: 1,
      canceled: false,
      nextTurn: setImmediate,
    }));
    const results = calls.map((call) => table(new Job(call)).catch(({ code }) => code));
    for (const index of canceled) calls[index].canceled = true;
    const outcomes = await Promise.all(results);
    return {
      builds,
      peak,
      failed: [...outcomes.keys()].filter((k) => outcomes[k] === 'CANCELED'),
      tables: new Set(outcomes.filter((one) => one !== 'CANCELED')).size,
    };
  });
}

test('overlapping first calls share one build', async () => {
  expect(await burst([])).toEqual({ builds: 1, peak: 1 << 20, failed: [], tables: 1 });
});

test('a canceled call fails no other, whether it builds or waits', async () => {
  expect(await burst([0, 1, 7])).toEqual({ builds: 2, peak: 1 << 20, failed: [0, 1, 7], tables: 1 });
});
