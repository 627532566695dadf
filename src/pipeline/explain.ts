/** Model inspection: each history item's contribution to a score, and each component's top items. */
import { describeItem } from '../data/dataset.ts';
import { tabulateDense } from '../linalg/dense64.ts';
import { getRowIndices } from '../linalg/matrix.ts';
import { createProductScores, selectTopK } from '../linalg/scores/scores.ts';
import { VectorIndex } from '../linalg/scores/vector-index.ts';
import { getInspector } from '../models/inspection.ts';
import { resolveOptions } from '../options.ts';
import type { Job } from '../runtime/job.ts';
import type { Recommendation } from '../types/common.ts';
import type { Contribution } from '../types/model.ts';
import { requireItemIndex, resolveQuery } from './ids.ts';
import { countOptions } from './request.ts';
import type { ServedModel } from './served-model.ts';
import { readList } from './top-k.ts';

export async function explainRecommendation(
  job: Job,
  model: ServedModel,
  userOrHistory: unknown,
  id: unknown,
  rawOptions: object,
): Promise<Contribution[]> {
  resolveOptions({}, rawOptions);
  const query = resolveQuery(job, model, userOrHistory);
  const targetItem = requireItemIndex(model, id);
  const inspector = getInspector(job, model.scorer);
  const values = await inspector.explainScore(job, query, targetItem);
  const contributions: Contribution[] = [];
  for (const [entry, item] of getRowIndices(query.history, 0).entries()) {
    const shared = await inspector.findSharedTerms?.(job, item, targetItem);
    contributions.push({
      ...describeItem(model, item),
      contribution: values[entry],
      ...(shared?.length && { shared }),
    });
  }
  return contributions.sort((a, b) => b.contribution - a.contribution);
}

export async function listComponents(
  job: Job,
  model: ServedModel,
  rawOptions: object,
): Promise<Recommendation[][]> {
  const { count } = resolveOptions(countOptions, rawOptions);
  const { components } = getInspector(job, model.scorer);
  if (!components) return [];
  const { rows, columns } = components;
  const unitVectors = tabulateDense(job, columns, columns, (row, column) => Number(row === column));
  const loadings = createProductScores(unitVectors, new VectorIndex(job, rows, () => components));
  const lists = await selectTopK(job, loadings, Math.min(count, rows));
  return Array.from({ length: columns }, (_, component) =>
    readList(lists, component)
      .filter(({ item, score }) => score > 0 && !model.catalog.removed?.[item])
      .map(({ item, score }) => ({ ...describeItem(model, item), score })),
  );
}
