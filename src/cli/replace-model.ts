/** Guards a model file against being replaced by a far poorer one, as a truncated export would give. */
import { existsSync } from 'node:fs';
import { CovarecError, loadModel, type ModelInfo } from '../index.ts';

/** A model of less than this fraction of the existing one's data is far poorer. */
const MIN_DATA_FRACTION = 0.5;

const isFallback = ({ method, request }: ModelInfo): boolean => method !== (request?.method ?? method);

const SIZES: Record<string, (info: ModelInfo) => number> = {
  interactions: ({ interactions = 0 }) => interactions,
  items: ({ items, itemsLeftOut = 0 }) => items + itemsLeftOut,
};

function findRegression(existing: ModelInfo, replacement: ModelInfo): string | undefined {
  for (const [unit, getSize] of Object.entries(SIZES))
    if (getSize(replacement) < MIN_DATA_FRACTION * getSize(existing))
      return `was trained on ${getSize(replacement)} ${unit}, and the existing one on ${getSize(existing)}`;
  if (isFallback(replacement) && !isFallback(existing) && replacement.method !== existing.method)
    return `fell back to the method ${replacement.method}, and the existing one is ${existing.method}`;
}

/** Throws if `path` holds a model that is far better than `replacement`. A file that is no valid model may be replaced. */
export async function checkReplacement(path: string, replacement: ModelInfo): Promise<void> {
  if (!existsSync(path)) return;
  const existing = await loadModel(path).catch((error: unknown) => {
    if (!(error instanceof CovarecError && error.code === 'BAD_MODEL_FILE')) throw error;
  });
  const regression = existing && findRegression(existing.info, replacement);
  if (regression)
    throw new Error(
      `${path} was not replaced: the new model ${regression}. Check that the input files are complete, or pass --force.`,
    );
}
