/** Visits a fitted model's tensors by the kind that their format declares in `publicTensors`. */
import { forEachRow } from '../data/events/select.ts';
import { countEntries, type Dense, type Sparse } from '../linalg/matrix.ts';
import type { Fitted, Tensor } from '../models/fitted.ts';
import type { TensorKind } from '../models/format.ts';
import type { Job } from '../runtime/job.ts';

type TensorByKind = { pairs: Sparse; vectors: Dense; totals: Float32Array; aggregate: Dense | Float32Array };
export type Transforms = { [Kind in TensorKind]?: (tensor: TensorByKind[Kind]) => Tensor | Promise<Tensor> };

const getKinds = (job: Job, { format }: Fitted): Partial<Record<string, TensorKind>> =>
  job.engine.formats[format].publicTensors ?? {};

/** Returns the model without `perUser`, with each tensor transformed by its kind. Throws for a tensor that has no kind. */
export async function mapPublicTensors(job: Job, fitted: Fitted, transforms: Transforms): Promise<Fitted> {
  const { format, numbers, members } = fitted;
  const result: Fitted = { format, numbers, shared: {}, perItem: {}, members: members && [] };
  for (const section of ['shared', 'perItem'] as const)
    for (const [name, tensor] of Object.entries(fitted[section])) {
      if (!tensor) continue;
      const kind = getKinds(job, fitted)[name];
      // A sparse tensor of any other kind would bypass the support filter.
      if (!kind || (kind === 'pairs') !== 'rowOffsets' in tensor)
        throw new Error(`The format ${format} does not declare how ${section}.${name} may be published.`);
      result[section][name] = (await transforms[kind]?.(tensor as never)) ?? tensor;
    }
  for (const member of members ?? []) result.members!.push(await mapPublicTensors(job, member, transforms));
  return result;
}

export const listTensors = <Kind extends TensorKind>(
  job: Job,
  fitted: Fitted,
  kind: Kind,
): TensorByKind[Kind][] => [
  ...Object.entries(fitted.perItem).flatMap(([name, tensor]) =>
    tensor && getKinds(job, fitted)[name] === kind ? [tensor as TensorByKind[Kind]] : [],
  ),
  ...(fitted.members ?? []).flatMap((member) => listTensors(job, member, kind)),
];

export const getMaxRank = (job: Job, fitted: Fitted): number =>
  Math.max(0, ...listTensors(job, fitted, 'vectors').map(({ columns }) => columns));

export async function filterEntries(
  job: Job,
  matrix: Sparse,
  predicate: (row: number, entry: number) => boolean,
): Promise<Sparse> {
  const rowOffsets = job.array(Uint32Array, matrix.rows + 1);
  const indices = job.array(Uint32Array, countEntries(matrix));
  const values = job.array(Float32Array, indices.length);
  let size = 0;
  await forEachRow(job, matrix.rows, (row) => {
    for (let entry = matrix.rowOffsets[row]; entry < matrix.rowOffsets[row + 1]; entry++) {
      if (!predicate(row, entry)) continue;
      indices[size] = matrix.indices[entry];
      values[size++] = matrix.values![entry];
    }
    rowOffsets[row + 1] = size;
  });
  return { ...matrix, rowOffsets, indices: indices.subarray(0, size), values: values.subarray(0, size) };
}
