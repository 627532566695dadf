import { compare, type Comparison, listsToCsv, type PenaltyOptions, toCsv } from '../../index.ts';
import { saveFile } from '../save-file.ts';
import { BASELINE, type SplitName, SPLITS } from './results.ts';
import type { Call } from './task.ts';
import type { Trained } from './trainer.ts';

const METRICS = [
  'recall',
  'precision',
  'ndcg',
  'ndcgFull',
  'coverage',
  'popularShare',
  'rmse',
  'mae',
] as const;
const SLICE_MS = 12;

/** Without the byte-order mark, Excel garbles accents. */
const saveCsv = (name: string, parts: BlobPart[]): void => saveFile(name, 'text/csv', ['\ufeff', ...parts]);

export async function saveLists({ model }: Trained, steering: PenaltyOptions, call: Call): Promise<void> {
  const parts: Blob[] = [];
  let pieces: string[] = [];
  let sliceStart = performance.now();
  for (const piece of listsToCsv(await model.recommendAll({ ...steering, ...call }))) {
    pieces.push(piece);
    if (performance.now() - sliceStart < SLICE_MS) continue;
    parts.push(new Blob(pieces));
    pieces = [];
    await new Promise((resolve) => setTimeout(resolve));
    call.signal.throwIfAborted();
    sliceStart = performance.now();
  }
  saveCsv('recommendations.csv', [...parts, ...pieces]);
}

export function saveMetrics(data: string, split: SplitName, results: readonly Comparison[]): void {
  const head = ['method', 'options', ...METRICS, 'seconds', 'data', 'hidden', 'testedUsers'];
  const rows = results.map(({ settings: { method, ...options }, ...result }) => [
    method,
    JSON.stringify(options),
    ...METRICS.map((metric) => result[metric]),
    result.seconds,
    data,
    SPLITS[split].label,
    result.testedUsers,
  ]);
  saveCsv('metrics.csv', [toCsv([head, ...rows])]);
}

/** Tests the model's settings, and a best-seller list beside them, on five folds. */
export async function measureAndSave({ data, options }: Trained, call: Call): Promise<void> {
  const shared = { ...SPLITS.folds5.options, seed: options.seed, minRating: options.minRating, ...call };
  saveMetrics(
    data.source.name,
    'folds5',
    await compare(data.ratings, [options, { method: BASELINE }], shared),
  );
}
