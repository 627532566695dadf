import type { RatingValues } from '../../data/dataset.ts';
import { CovarecError } from '../../errors.ts';
import { forEachChunk } from '../../runtime/chunks.ts';
import type { Job } from '../../runtime/job.ts';

/** The value that marks an interaction without a rating, its number of entries, and the lowest real rating. */
export type Unrated = Record<'value' | 'count' | 'min', number>;

/**
 * Examines the first `entryCount` values. Unless `explicitValue` says otherwise, the marker is -1 below a scale that
 * starts above 0, or a 0 that is more frequent than the lower half of the scale.
 */
export async function findUnrated(
  job: Job,
  { data, levels }: RatingValues,
  entryCount: number,
  explicitValue?: number | false,
): Promise<Unrated | undefined> {
  if (explicitValue === false) return undefined;
  const isExplicit = explicitValue !== undefined;
  if (isExplicit && !(levels && levels[0] >= explicitValue && levels.at(-1)! > explicitValue))
    throw new CovarecError(
      'BAD_OPTION',
      `unrated is ${explicitValue}, but must be below all ratings, on a scale of at most 256 levels. To skip its rows, set missing.`,
    );
  if (!levels) return undefined;
  const [value, min, max] = [levels[0], levels[1], levels.at(-1)!];
  const isBelowScale = (value === -1 || value === 0) && min >= 0.5 && max >= 4 && levels.length > 2;
  if (isExplicit ? value !== explicitValue : !isBelowScale) return undefined;
  const counts = new Uint32Array(256);
  await forEachChunk(job, entryCount, (start, end) => {
    for (let entry = start; entry < end; entry++) counts[data[entry]]++;
  });
  const lowCount = levels.reduce(
    (sum, level, code) => sum + (code > 0 && level <= max / 2 ? counts[code] : 0),
    0,
  );
  // A few zeros among few ratings are not significant.
  const isMarker = isExplicit || value < 0 || counts[0] > lowCount + 3 * Math.sqrt(lowCount) + 4;
  return isMarker ? { value, count: counts[0], min } : undefined;
}
