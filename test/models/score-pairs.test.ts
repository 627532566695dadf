/** The cost of `scorePairs`, and its results under wrappers. Work is the sum of the kernels' declared workloads. */
import { expect, test, vi } from 'vitest';
import { createBlendModel } from '../../src/models/shared/blend/scorer.ts';
import { createRecencyModel } from '../../src/models/shared/recency/scorer.ts';
import { createScaledModel } from '../../src/models/shared/scaled/scorer.ts';
import { Job } from '../../src/runtime/job.ts';
import {
  createTestVisitor,
  fitCells,
  measurePairError,
  openTestScorer,
  simulateGroupedCells,
  toCandidates,
} from '../support/fitting.ts';
import { createGrid, createTestRandom, runInJob } from '../support/job.ts';

const RANK = { rank: 4, iterations: 2 };
const CANDIDATES = [30, 2, 17, 5, 1];

/** repeats(scaled(blend(recency(member)…))), the shape of an `auto` model. */
function wrapMembers(job, members, itemCount) {
  const random = createTestRandom(2);
  const drawVector = (length) => job.copy(Float32Array, Array.from({ length }, random));
  const weighted = members.map((member) => createRecencyModel(member, { all: 0.5, steps: 1 }));
  const blend = createBlendModel(job, weighted, [...drawVector(members.length)]);
  return {
    format: 'repeats',
    numbers: { weight: 2 },
    shared: { coefficients: drawVector(6) },
    perItem: { offsets: drawVector(itemCount) },
    members: [createScaledModel(blend, drawVector(itemCount))],
  };
}

/** The work of one `scorePairs` call, after a first call has built the model's caches. */
const measureWork = (methods, itemCount) =>
  runInJob(async (job) => {
    const random = createTestRandom(1);
    const cells = simulateGroupedCells(random, 30, itemCount, () => 1 + Math.floor(5 * random()));
    const members = [];
    for (const [method, options] of methods)
      members.push((await fitCells(job, method, cells, options)).fitted);
    const scorer = openTestScorer(
      job,
      members.length > 1 ? wrapMembers(job, members, itemCount) : members[0],
      itemCount,
    );
    const [history] = createGrid(1, itemCount, (_, item) => (item === 4 || item === 8 ? 5 : 0));
    const queries = { ...createTestVisitor(job, history), excludesSeen: true };
    const candidates = toCandidates(job, [CANDIDATES], itemCount);
    await scorer.scorePairs(job, queries, candidates);
    const spy = vi.spyOn(Job.prototype, 'run');
    await scorer.scorePairs(job, queries, candidates);
    const work = spy.mock.calls.reduce((sum, [, workload]) => sum + workload.work, 0);
    spy.mockRestore();
    return work;
  });

test.each(
  [
    [['covariance', RANK]],
    [['covariance', { ...RANK, unknownWeight: 0 }]],
    [['covariance', { ...RANK, formulation: 'user', unknownWeight: 0 }]],
    [['wrmf', RANK]],
    [['bprmf', RANK]],
    [['rmf', { ...RANK, regularization: 5 }]],
    [['popular', {}]],
    [
      ['covariance', RANK],
      ['wrmf', RANK],
      ['popular', {}],
    ],
  ].map((methods) => ({ methods })),
)('the work of a product does not depend on the catalog size: $methods', async ({ methods }) => {
  const work = await measureWork(methods, 40);
  expect(work).toBeGreaterThan(0);
  expect(await measureWork(methods, 400)).toBe(work);
});

test('the work of item-to-item weights, which compute full rows, grows with the catalog', async () => {
  expect(await measureWork([['slim', {}]], 400)).toBeGreaterThan(await measureWork([['slim', {}]], 40));
});

test('wrappers around products and item-to-item weights give the scores of computeScores', () =>
  runInJob(async (job) => {
    const cells = simulateGroupedCells(createTestRandom(1), 60, 40);
    const fits = [];
    for (const method of ['slim', 'covariance', 'wrmf']) fits.push(await fitCells(job, method, cells));
    const members = fits.map(({ fitted }) => fitted);
    const scorer = openTestScorer(job, wrapMembers(job, members, 40), 40);
    const queries = { history: fits[0].ratings.byUser, firstUser: 0 };
    const candidateRows = cells.map(() => CANDIDATES);
    expect(await measurePairError(job, scorer, queries, candidateRows)).toBeLessThan(1e-5);
  }));
