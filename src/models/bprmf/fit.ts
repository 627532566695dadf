/**
 * Rendle's Bayesian personalized ranking on factors, with item biases. Over pairs of an item i that a user has and an
 * item j that they lack, it maximizes
 *
 *     Σ ln σ(xᵤ·(yᵢ − yⱼ) + bᵢ − bⱼ) − ½λ(‖xᵤ‖² + ‖yᵢ‖² + ‖yⱼ‖² + bᵢ² + bⱼ²)
 */
import { createOptionError } from '../../notes.ts';
import {
  sliceColumns,
  createDense,
  roundUp,
  sliceRows,
  sliceSparse,
  type Dense,
  type Sparse,
} from '../../linalg/matrix.ts';
import { computeWeightDecay, runEpochs, type PairKernel } from '../../linalg/pair-schedule.ts';
import { fillUniform } from '../../linalg/random.ts';
import { copyDense, dotRows } from '../../linalg/rows.ts';
import type { Job } from '../../runtime/job.ts';
import type { Fit } from '../contract.ts';
import { resolveRank, requireMemory, getDataShape, type DataShape } from '../shared/data-shape.ts';
import type { Options } from './options.ts';
import { foldIn, type PairwiseModel } from './scorer.ts';

const INITIAL_SPREAD = 0.05;
/** Fold-in has converged once its step count times the learning rate reaches this. */
const FOLD_IN_PATH_LENGTH = 50;
const MAX_FOLD_IN_STEPS = 20_000;

/** The more ratings, the more steps each item gets from one pass. */
const getDefaultIterations = ({ ratings }: DataShape): number =>
  Math.max(30, Math.min(300, Math.round(3e8 / ratings)));

const getDefaultLearningRate = (shape: DataShape): number =>
  0.01 * Math.sqrt(300 / getDefaultIterations(shape));

/** Refits the users to the final item factors, so that their vectors equal the fold-in of their histories. */
async function refitUsers(job: Job, model: PairwiseModel, byUser: Sparse, users: Dense): Promise<void> {
  for (let start = 0, batchSize = 2048; start < users.rows; start += batchSize) {
    job.reportProgress('Fitting users', start / users.rows);
    const end = Math.min(users.rows, start + batchSize);
    const vectors = await foldIn(job, model, sliceSparse(byUser, start, end));
    await copyDense(job, vectors, sliceRows(users, start, end));
    job.release(vectors);
  }
}

function assertBounded(job: Job, factors: Dense, learningRate: number): Promise<void> {
  return job.withChildScope(async (job) => {
    if ((await dotRows(job, factors, factors)).every((square) => square < 1e8)) return;
    throw createOptionError('DIVERGED', [
      'The factors grew without bound at a ',
      { option: 'learningRate' },
      ` of ${learningRate}. Lower it, or raise the regularization.`,
    ]);
  });
}

export const fit: Fit<Options> = async (job, { matrix: ratings }, options, { seed }) => {
  const { byUser } = ratings;
  const shape = getDataShape(ratings);
  const { rank, notes } = resolveRank(shape, options.rank);
  const iterations = options.iterations ?? getDefaultIterations(shape);
  const learningRate = options.learningRate ?? getDefaultLearningRate(shape);
  const stride = roundUp(rank);
  const bytes = 4 * (stride * byUser.rows + (stride + 16) * byUser.columns);
  requireMemory(job, `bprmf at rank ${rank}`, bytes);

  const users = createDense(job, byUser.rows, stride);
  const items = createDense(job, byUser.columns, stride + 1);
  for (const [stream, factors] of [users, items].entries())
    await fillUniform(job, sliceColumns(factors, 0, rank), -INITIAL_SPREAD, INITIAL_SPREAD, seed, stream);
  const decay = computeWeightDecay(learningRate, options.regularization);
  const kernel: PairKernel = {
    run: (workload, turn) =>
      job.run('bprFactors', workload, turn, users.data, items.data, stride, learningRate, decay),
    workPerPair: 12 * stride + 200,
  };
  const afterEach = (): Promise<void> => assertBounded(job, items, learningRate);
  const schedule = { count: iterations, seed, afterEach };
  await job.withChildScope((job) => runEpochs(job, byUser, kernel, schedule), 0, 0.75);

  const steps = Math.min(MAX_FOLD_IN_STEPS, Math.ceil(FOLD_IN_PATH_LENGTH / learningRate));
  const fitted: PairwiseModel = {
    format: 'pairwise',
    numbers: { learningRate, decay, passes: iterations, steps, items: items.rows },
    shared: {},
    perItem: { factors: items },
    perUser: { factors: users },
  };
  await job.withChildScope((job) => refitUsers(job, fitted, byUser, users), 0.75, 1);
  return { fitted, chosen: { rank, iterations, learningRate }, notes };
};
