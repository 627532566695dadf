import { expect, test } from 'vitest';
import { openScorer } from '../../src/models/open-scorer.ts';
import { sumScores } from '../../src/linalg/scores/scores.ts';
import { transpose } from '../../src/linalg/transpose.ts';
import { fitMethod } from '../../src/training/fit.ts';
import { methods } from '../../src/training/methods.ts';
import { createGrid, createTestRandom, gridToSparse, runInJob } from '../support/job.ts';

test('auto chooses on the learned scores, and reports the validation score of the served function', () =>
  runInJob(async (job) => {
    const random = createTestRandom(1);
    const byUser = gridToSparse(
      job,
      createGrid(80, 60, (user, item) => Number(random() < (user % 4 === item % 4 ? 0.5 : 0.02))),
    );
    const data = { matrix: { kind: 'events', byUser, byItem: await transpose(job, byUser) } };
    const fitAuto = async (openServedScorer) =>
      (await fitMethod(job, methods.auto, data, {}, { seed: 1, openServedScorer })).report;
    const openWeighted = (weight) => (scope, learned, raterCounts) => ({
      computeScores: async (job, queries) =>
        sumScores([await openScorer(scope, learned, raterCounts).computeScores(job, queries)], [weight]),
    });

    const { validation, ...choice } = await fitAuto();
    expect((await fitAuto(openWeighted(1))).validation).toBeCloseTo(validation, 6);
    const { validation: reversedValidation, ...reversedChoice } = await fitAuto(openWeighted(-1));
    expect(reversedValidation).toBeLessThan(validation / 4);
    expect(reversedChoice).toEqual(choice);
  }));
