// @module-tag slow
/** Data of extreme sizes. Work is the sum of the kernels' declared workloads, never a time. */
import { expect, test, vi } from 'vitest';
import { loadModel, readRatings, train } from '../../src/index.ts';
import { transpose } from '../../src/linalg/transpose.ts';
import { Job } from '../../src/runtime/job.ts';
import { fitMethod } from '../../src/training/fit.ts';
import { methods } from '../../src/training/methods.ts';
import { runInJob } from '../support/job.ts';
import { simulateRatings } from '../support/ratings.ts';

/** The work of fitting to these histories. `skippedKernel` names a kernel that is only counted. */
function measureWork(method, options, histories, items, skippedKernel) {
  return runInJob(async (job) => {
    const rowOffsets = job.array(Uint32Array, histories.length + 1);
    for (const [user, { length }] of histories.entries()) rowOffsets[user + 1] = rowOffsets[user] + length;
    const byUser = {
      rows: histories.length,
      columns: items,
      rowOffsets,
      indices: job.copy(Uint32Array, histories.flat()),
    };
    const matrix = { kind: 'events', byUser, byItem: await transpose(job, byUser) };
    const { run } = Job.prototype;
    let work = 0;
    const spy = vi.spyOn(Job.prototype, 'run').mockImplementation(async function (kernel, workload, ...args) {
      work += workload.work;
      if (kernel !== skippedKernel) await run.call(this, kernel, workload, ...args);
    });
    const { notes } = await fitMethod(job, methods[method], { matrix }, options, { seed: 1 }).finally(() =>
      spy.mockRestore(),
    );
    return { work, notes };
  });
}

test("bprslim's work grows no faster than one user's items", async () => {
  const workCounts = [];
  for (const items of [20_000, 200_000]) {
    const histories = [[...Array(items).keys()], [0, 1], [1, 2]];
    workCounts.push((await measureWork('bprslim', { neighbors: 4, iterations: 1 }, histories, items)).work);
  }
  expect(workCounts[1]).toBeLessThan(11 * workCounts[0]);
});

test('the work of finding neighbors grows as the users do', async () => {
  const fits = [];
  for (const users of [20_000, 80_000]) {
    const histories = Array.from({ length: users }, (_, user) => [
      user % 7,
      7 + (user % 11),
      18 + (user % 13),
    ]);
    fits.push(
      await measureWork(
        'covariance',
        { formulation: 'user', rank: 4, neighbors: 2 },
        histories,
        31,
        'topProducts',
      ),
    );
  }
  expect(fits[1].work).toBeLessThan(4.5 * fits[0].work);
  expect(fits.map(({ notes }) => notes.join())).toEqual(['', expect.stringMatching(/sample of 20000/)]);
});

test.each([
  { method: 'covariance' },
  { method: 'covariance', reduction: 'nmf', formulation: 'user' },
  { method: 'covariance', unknownWeight: 0 },
  { method: 'wrmf' },
  { method: 'bprmf' },
  { method: 'bprslim' },
])('counts near 1e20 train, save and load: %j', async (options) => {
  const records = simulateRatings().map(({ user, item, rating }, row) => ({
    user,
    item,
    plays: rating * (row % 3 ? 1e20 : 1),
  }));
  const ratings = await readRatings(records, { columns: { rating: 'plays' }, kind: 'counts' });
  const model = await train(ratings, options);
  for (const includeUsers of [false, true]) {
    const list = await (await loadModel(await model.save({ includeUsers }))).recommendFor(['i0', 'i4']);
    expect(list.filter(({ score }) => Number.isFinite(score))).toHaveLength(10);
  }
});
