/** Measures what publishing costs in accuracy. */
import type { TrainingSet } from '../data/events/select.ts';
import { splitByTime, splitLastOrders, splitRandomly, type Split } from '../data/events/split.ts';
import { RankingMetrics } from '../evaluation/metrics.ts';
import { createTestSet } from '../evaluation/test-set.ts';
import { getRowIndices } from '../linalg/matrix.ts';
import { getRowLengths } from '../linalg/sparse-rows.ts';
import { replaceLearnedModel } from '../models/content-mix.ts';
import { createNote } from '../notes.ts';
import type { Job } from '../runtime/job.ts';
import type { AuditedFold } from './audit.ts';
import { createPublication, type Publication } from './public-model.ts';
import { fitFromInfo } from './refit.ts';
import type { PrivateModel } from './source.ts';
import { createListRanker } from './visitor-lists.ts';

const [TEST_FRACTION, CUTOFF, RANDOM_STREAM] = [0.25, 20, 0xc057];
/** A small fold is split several times, each with other test items. */
const TARGET_QUERY_COUNT = 600;

/** Splits as the model was validated: by time, at each of the last few orders, or at random. */
async function splitUsers(job: Job, users: TrainingSet, { info, seed }: PrivateModel): Promise<Split[]> {
  const validation = info.tuning?.validation;
  if (validation === 'time') return [await splitByTime(job, users, { testFraction: TEST_FRACTION })];
  const splitCount = Math.min(1 / TEST_FRACTION, Math.ceil(TARGET_QUERY_COUNT / users.matrix.byUser.rows));
  const splits: Split[] = [];
  for (let index = 0; index < splitCount; index++) {
    const split =
      validation === 'last'
        ? splitLastOrders(job, splits.at(-1)?.train ?? users)
        : splitRandomly(job, users, index * TEST_FRACTION, (index + 1) * TEST_FRACTION, seed, RANDOM_STREAM);
    splits.push(await split);
  }
  return splits;
}

/** The reference model's NDCG@20 on the held-out users, as a fraction of that of a private model of the same data. */
async function measureAccuracyKept(
  job: Job,
  model: PrivateModel,
  { heldOutUsers, train, referenceModel }: AuditedFold,
): Promise<number | undefined> {
  if (!referenceModel) return undefined;
  const fitted = replaceLearnedModel(model.fitted, (await fitFromInfo(job, model.info, train)).fitted);
  const baseline = {
    ...model,
    fitted,
    raterCounts: job.copy(Uint32Array, getRowLengths(train.matrix.byItem)),
  };
  const rankers = [referenceModel, baseline].map((refit) => createListRanker(job, model, refit));
  const metrics = rankers.map(() => new RankingMetrics(CUTOFF, new Uint8Array(model.items.length)));
  for (const split of await splitUsers(job, heldOutUsers, model))
    await job.withChildScope(async (job) => {
      const { test } = await createTestSet(job, split, { includeNew: true });
      for (const [index, rankItems] of rankers.entries())
        for (const [row, list] of (await rankItems(job, split.train, CUTOFF)).entries())
          metrics[index].addList(list, getRowIndices(test, row));
    });
  const [referenceNdcg, baselineNdcg] = metrics.map(({ means }) => means.ndcg);
  return baselineNdcg > 0 ? Number((referenceNdcg / baselineNdcg).toPrecision(3)) : undefined;
}

export async function addAccuracyReport(
  job: Job,
  privateModel: PrivateModel,
  { model, report }: Publication,
  fold: AuditedFold,
): Promise<Publication> {
  const accuracyKept = await measureAccuracyKept(job, privateModel, fold);
  const visitors = fold.heldOutUsers.matrix.byUser.rows;
  const notes = [...report.notes];
  if (accuracyKept !== undefined) {
    const message = `For new visitors it reaches ${Math.round(100 * accuracyKept)}% of the whole model's NDCG@20, as measured on ${visitors} users.`;
    notes.push(createNote('ACCURACY_KEPT', message));
  }
  return createPublication(model, notes, {
    protection: { ...model.info.protection, accuracyKept, visitors },
  });
}
