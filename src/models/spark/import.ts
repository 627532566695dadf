/**
 * Item factors from Spark MLlib's ALS, as a model without users. Fold-in solves a history as Spark solves a user, with
 * the ridge λ × their number of ratings.
 */
import { CovarecError, quoteText } from '../../errors.ts';
import { openTables } from '../../io/formats/open.ts';
import type { ByteSource } from '../../io/formats/source.ts';
import { toCatalog, describeItems, readCatalogs } from '../../io/ingest/catalog.ts';
import { findFrame } from '../../io/schema/frame.ts';
import { computeGram } from '../../linalg/cross-product.ts';
import { toDense } from '../../linalg/dense64.ts';
import { createDense, getRow, type Dense } from '../../linalg/matrix.ts';
import type { Job } from '../../runtime/job.ts';
import type { ImportedModel } from '../contract.ts';
import type { LinearRatingsModel } from '../shared/explicit/linear-scorer.ts';
import { WEIGHTING, type LeastSquaresModel } from '../shared/least-squares/scorer.ts';
import { createExportError, hasFactorColumns, readSparkTable, type SparkTable } from './table.ts';

type SparkSettings = SparkTable['settings'];

/** Keeps the system nonsingular for an empty history. */
const MIN_RIDGE = 1e-9;

/** min Σ (1 + α|r|)(p − x·y)² + λn‖x‖² over all items, where p = 1 for each of the n items with r > 0. */
const createImplicitModel = (
  factors: Dense,
  gram: Dense,
  { alpha, regParam }: SparkSettings,
): LeastSquaresModel => ({
  format: 'leastSquares',
  numbers: {
    confidence: alpha,
    weighting: WEIGHTING.linear,
    typicalCount: 1,
    ridge: MIN_RIDGE,
    ridgePerEntry: regParam,
  },
  shared: { gram },
  perItem: { factors },
});

/** min Σ (r − x·y)² + λn‖x‖² over the n rated items. */
const createExplicitModel = (
  job: Job,
  basis: Dense,
  { lowest, highest, regParam }: SparkSettings,
): LinearRatingsModel => ({
  format: 'linearRatings',
  numbers: {
    low: lowest,
    high: highest,
    origin: 0,
    unit: 1,
    useLowerBound: 0,
    factorCount: basis.columns,
    ridge: MIN_RIDGE,
    ridgePerEntry: regParam,
  },
  shared: { coldItem: createDense(job, 1, basis.columns + 1) },
  perItem: { basis, offsets: job.array(Float32Array, basis.rows) },
});

function checkSettings({
  implicitPrefs,
  nonnegative,
  regParam,
  alpha,
  lowest,
  highest,
}: SparkSettings): void {
  if (nonnegative) {
    throw new CovarecError(
      'UNSUPPORTED',
      'These factors were trained with nonnegative=True, which fold-in for visitors does not support. Train without it.',
    );
  }
  if (regParam < 0 || alpha < 0 || (!implicitPrefs && lowest >= highest))
    throw createExportError('regParam or alpha is negative, or lowest is not below highest');
}

/** `sources` are the parts of an export, and any files of titles. */
export function readSparkModel(job: Job, sources: ByteSource[]): Promise<ImportedModel> {
  return openTables(job, sources, {}, async (tables, rejections) => {
    if (rejections.length > 0)
      throw createExportError(
        `${quoteText(rejections[0].name)} is empty, or is not a table of factors or titles`,
      );
    const frames = tables.map((table) => findFrame(table));
    const { settings, items: rows } = await readSparkTable(job, frames.filter(hasFactorColumns));
    checkSettings(settings);

    const ids = [...rows.keys()].sort();
    const rank = rows.get(ids[0])!.factors.length;
    const raterCounts = Uint32Array.from(ids, (id) => rows.get(id)!.raterCount);
    const otherFrames = frames.filter((frame) => !hasFactorColumns(frame));
    const catalogs = await readCatalogs(job, otherFrames, ids, 'item');
    const unused = catalogs.find(({ report }) => report.use === 'ignored')?.report;
    if (unused) {
      throw new CovarecError(
        'UNSUITABLE_DATA',
        `${quoteText(unused.name)} holds neither factors nor titles of their items. Leave it out.`,
      );
    }
    const catalog = toCatalog(describeItems(ids, catalogs));

    const implicitPrefs = Boolean(settings.implicitPrefs);
    const { regParam, alpha } = settings;
    return {
      items: ids,
      catalog,
      raterCounts,
      info: {
        method: 'spark',
        options: { rank, regParam, implicitPrefs, ...(implicitPrefs && { alpha }) },
        kind: implicitPrefs ? 'counts' : 'ratings',
        predictsRatings: !implicitPrefs,
      },
      async buildModel(retainedItems) {
        const factors = createDense(job, retainedItems.length, rank);
        for (const [index, item] of retainedItems.entries())
          getRow(factors, index).set(rows.get(ids[item])!.factors);
        return implicitPrefs
          ? createImplicitModel(factors, toDense(job, await computeGram(job, factors)), settings)
          : createExplicitModel(job, factors, settings);
      },
    };
  });
}
