/** Exports a model's embeddings, for a vector index or a chart. */
import { CovarecError } from '../errors.ts';
import { getRow, type Dense } from '../linalg/matrix.ts';
import { blendsContent } from '../models/content-mix.ts';
import { getInspector } from '../models/inspection.ts';
import { resolveOptions } from '../options.ts';
import type { Job } from '../runtime/job.ts';
import type { Embeddings } from '../types/model.ts';
import { createUserQueries } from './queries.ts';
import type { ServedModel } from './served-model.ts';

/** Copies the first `rowCount` rows out of the WebAssembly memory, without their padding. */
function copyRows(vectors: Dense, rowCount: number): Float32Array {
  const output = new Float32Array(rowCount * vectors.columns);
  for (let row = 0; row < rowCount; row++) output.set(getRow(vectors, row), row * vectors.columns);
  return output;
}

export async function exportEmbeddings(
  job: Job,
  model: ServedModel,
  rawOptions: object,
): Promise<Embeddings> {
  resolveOptions({}, rawOptions);
  const { computeEmbeddings } = getInspector(job, model.scorer);
  if (!computeEmbeddings)
    throw new CovarecError(
      'UNSUPPORTED',
      `This ${model.info.method} model has no vectors. Train a factor model, such as covariance or wrmf.`,
    );
  const allUsers = model.histories && createUserQueries(model, 0, model.users.length);
  const { items, users, biases, isPartial } = await computeEmbeddings(job, allUsers);
  const itemBiases = new Float32Array(model.trained.items.length);
  itemBiases.set(biases ?? []);
  return {
    dimensions: items.columns,
    items: model.trained.items,
    itemVectors: copyRows(items, model.trained.items.length),
    itemBiases,
    users: users ? model.users : [],
    userVectors: users ? copyRows(users, model.users.length) : new Float32Array(),
    exact: !isPartial && !blendsContent(model.fitted),
  };
}
