// @module-tag slow
import { beforeAll, expect, test } from 'vitest';
import { asVisitors } from '../../bench/accuracy/visitors.ts';
import { describeOptions, readRatings } from '../../src/index.ts';
import '../support/single-thread.ts';
import { samplePaths } from '../support/data.ts';

const { methods } = await describeOptions();
// These two take minutes over six fits, so `npm run accuracy` measures them.
const fastMethods = methods.filter(
  ({ name, predictsRatings }) => !predictsRatings && !['auto', 'bprmf'].includes(name),
);

let ratings;
beforeAll(async () => {
  ratings = await readRatings(samplePaths);
});

test.each([...fastMethods.map(({ name }) => ({ method: name })), { formulation: 'user' }])(
  'held-out users get within 5 percent of the NDCG@20 that they get when trained on: %j',
  async (options) => {
    const { trained, visiting } = await asVisitors(ratings, options);
    expect(visiting / trained).toBeGreaterThan(0.95);
  },
);
