/** Reads the table that examples/spark/train.py writes: a row for each item, with ALS's settings and its factors. */
import { CovarecError, quoteText } from '../../errors.ts';
import { detachString, parseNumber } from '../../io/cells/values.ts';
import { isBlank, scanTable } from '../../io/formats/table.ts';
import { LIMITS, createLimitError } from '../../io/limits.ts';
import type { Frame } from '../../io/schema/frame.ts';
import type { Job } from '../../runtime/job.ts';
import { MAX_MAGNITUDE, MAX_RANK } from '../schema.ts';

/** These are Spark's names, except for the bounds of the rating scale. True and false are read as 1 and 0. */
const SETTING_COLUMNS = ['implicitPrefs', 'nonnegative', 'regParam', 'alpha', 'lowest', 'highest'] as const;
const FACTOR_COLUMN = /^f\d+$/;

export interface SparkTable {
  settings: Record<(typeof SETTING_COLUMNS)[number], number>;
  items: Map<string, { raterCount: number; factors: Float32Array }>;
}

export const hasFactorColumns = ({ names }: Frame): boolean => names.includes('f0');

export const createExportError = (cause: string): CovarecError =>
  new CovarecError('BAD_MODEL_FILE', `${cause}. Export the factors again, as docs/spark.md shows.`);

/** `frames` are the parts of one export, in any order. */
export async function readSparkTable(job: Job, frames: Frame[]): Promise<SparkTable> {
  const items: SparkTable['items'] = new Map();
  let settings: number[] | undefined;
  for (const { names, table, firstLine } of frames) {
    const reject = (line: number, cause: string): never => {
      throw createExportError(`Line ${line} of ${quoteText(table.name)} ${cause}`);
    };
    const findColumn = (name: string): number =>
      names.includes(name) ? names.indexOf(name) : reject(1, `names no column ${name}`);
    const rank = names.filter((name) => FACTOR_COLUMN.test(name)).length;
    if (rank > MAX_RANK)
      throw createLimitError(quoteText(table.name), MAX_RANK, 'factors', 'Train at a lower rank.');
    const [itemColumn, ratersColumn] = ['item', 'raters'].map(findColumn);
    const settingColumns = SETTING_COLUMNS.map(findColumn);
    const factorColumns = Array.from({ length: rank }, (_, k) => findColumn(`f${k}`));

    await scanTable(job, 'Reading factors', table, {
      rejectRow: (line, reason) => reject(line, `cannot be read (${reason})`),
      addRow(cells, line) {
        if (line < firstLine || isBlank(cells)) return;
        if (cells.length !== names.length) reject(line, `has ${cells.length} cells, not ${names.length}`);
        const parseCell = (column: number): number => {
          const booleanValue = ['false', 'true'].indexOf(cells[column].toLowerCase());
          const value = booleanValue < 0 ? parseNumber(cells[column]) : booleanValue;
          return Math.abs(value) <= MAX_MAGNITUDE
            ? value
            : reject(line, `has no usable number for ${names[column]}`);
        };
        const rowSettings = [...settingColumns.map(parseCell), rank];
        if ((settings ??= rowSettings).some((value, index) => value !== rowSettings[index]))
          reject(line, 'has other settings or another rank than the lines before it');
        const [item, raterCount] = [detachString(cells[itemColumn].trim()), parseCell(ratersColumn)];
        if (!item || items.has(item))
          reject(line, item ? `repeats the item ${quoteText(item)}` : 'has no item');
        if (raterCount >>> 0 !== raterCount) reject(line, 'has no whole number for raters');
        items.set(item, { raterCount, factors: Float32Array.from(factorColumns, parseCell) });
        if (items.size > LIMITS.ids)
          throw createLimitError('The export', LIMITS.ids, 'items', 'Export fewer.');
      },
    });
  }
  if (!settings) throw createExportError('No file holds item factors, in columns named f0, f1 and so on');
  const entries = SETTING_COLUMNS.map((name, index) => [name, settings![index]]);
  return { settings: Object.fromEntries(entries), items };
}
