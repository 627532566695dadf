/** Statistics of a table's first rows: fill rates, cardinalities and functional dependencies. */
import { getEventWeight } from '../../data/events/weights.ts';
import { isMissingId, isTotalLabel, parseBinaryRating } from '../cells/values.ts';
import { MAX_INFERRED_COLUMNS, scoreName, type Meaning } from '../column-names/match.ts';
import { computeColumnStats, type ColumnStats, type Frame } from './frame.ts';

/** NaN if `values` is empty. */
export const computeFraction = <T>(values: T[], predicate: (value: T) => boolean): number =>
  values.filter(predicate).length / values.length;

export class SampleColumn {
  /** For each row, an index into `values`, or -1 if the cell is missing. */
  readonly codes: number[];
  /** The distinct cells. */
  readonly values: string[];
  readonly filledCount: number;
  readonly fillRate: number;
  readonly stats: ColumnStats;
  readonly isConstant: boolean;
  readonly isMostlyUnique: boolean;
  readonly hasFractions: boolean;
  readonly hasDates: boolean;
  readonly isRatingScale: boolean;
  readonly hasBinaryRatings: boolean;
  readonly hasYears: boolean;
  /** Whether the values count 1, 2, 3 and restart, as line numbers within orders do. */
  readonly hasLineNumbers: boolean;
  /** The fraction of the distinct values that are known event types. */
  readonly eventTypeRate: number = 0;
  private readonly nameScores: { [Name in Meaning]?: number } = {};

  constructor(
    readonly index: number,
    readonly name: string,
    rows: string[][],
  ) {
    const codeByCell = new Map<string, number>();
    this.codes = rows.map(({ [index]: cell = '' }) =>
      isMissingId(cell) ? -1 : (codeByCell.get(cell) ?? codeByCell.set(cell, codeByCell.size).size - 1),
    );
    this.values = [...codeByCell.keys()];
    this.filledCount = this.codes.filter((code) => code >= 0).length;
    this.fillRate = this.filledCount / rows.length;
    const { numbers, isNumeric, isTemporal } = (this.stats = computeColumnStats(rows, index));
    const distinctCount = this.values.length;
    this.isConstant = distinctCount === 1 && this.filledCount > 2;
    this.isMostlyUnique = this.filledCount > 0 && distinctCount >= this.filledCount * 0.9;
    this.hasFractions = isNumeric && !numbers.every(Number.isInteger);
    this.hasDates = isTemporal && !isNumeric;
    this.isRatingScale = isNumeric && numbers.every((value) => Math.abs(value) <= 10);
    this.hasBinaryRatings = this.getMatchRate((value) => parseBinaryRating(value) >= 0) > 0.5;
    this.hasYears = distinctCount > 1 && this.getMatchRate((value) => /^(1[89]|20)\d\d$/.test(value)) === 1;
    this.hasLineNumbers =
      numbers.length > 3 && numbers.every((n, row) => n === 1 || n === numbers[row - 1] + 1);
    if (distinctCount <= 40 && !isNumeric)
      this.eventTypeRate = this.getMatchRate((value) => getEventWeight(value) !== undefined);
  }

  /** The highest score of the column's name for any of `meanings`. */
  scoreName(...meanings: Meaning[]): number {
    if (!this.name) return 0;
    return Math.max(
      ...meanings.map((meaning) => (this.nameScores[meaning] ??= scoreName(this.name, meaning))),
    );
  }

  /** The fraction of the first 50 distinct values that satisfy `predicate`. */
  getMatchRate(predicate: (value: string) => boolean): number {
    return computeFraction(this.values.slice(0, 50), predicate) || 0;
  }
}

/** Of the `repeatCount` rows that repeat a key, the fraction `agreement` also repeat that key's previous value. */
interface Dependency {
  repeatCount: number;
  agreement: number;
}

export class Sample {
  readonly columns: SampleColumn[];
  readonly rowCount: number;
  /** Excludes rows of totals. */
  private readonly rows: string[][];
  private readonly dependencies = new Map<number, Dependency>();

  constructor(readonly frame: Frame) {
    const rows = (this.rows = frame.rows.filter((cells) => !isTotalLabel(cells.find(Boolean) ?? '')));
    this.columns = frame.names
      .slice(0, MAX_INFERRED_COLUMNS)
      .map((name, i) => new SampleColumn(i, name, rows));
    this.rowCount = rows.length;
  }

  /** A column past `MAX_INFERRED_COLUMNS` is analyzed on demand. */
  getColumn(index: number): SampleColumn {
    return this.columns[index] ?? new SampleColumn(index, this.frame.names[index], this.rows);
  }

  /** Whether `column` only numbers the rows. */
  isRowIndex(column: SampleColumn): boolean {
    const { hasHeader, names } = this.frame;
    if (!hasHeader || column.values.length < this.rowCount) return false;
    if (column.index > 0) return column.stats.isRowCounter && this.rowCount > 5;
    const isOtherKey = column.scoreName('key') > 0 && !column.scoreName('user', 'item') && names.length > 3;
    return !column.name || column.scoreName('index') > 0 || isOtherKey;
  }

  /** Measures the functional dependency of `dependent` on `key`. */
  getDependency(key: SampleColumn, dependent: SampleColumn): Dependency {
    const cacheKey = key.index * 1e6 + dependent.index;
    if (!this.dependencies.has(cacheKey)) {
      const previous = new Int32Array(key.values.length).fill(-1);
      let [repeatCount, matchCount] = [0, 0];
      key.codes.forEach((code, row) => {
        const value = dependent.codes[row];
        if (code < 0 || value < 0) return;
        if (previous[code] >= 0) repeatCount++;
        if (previous[code] === value) matchCount++;
        previous[code] = value;
      });
      this.dependencies.set(cacheKey, {
        repeatCount,
        agreement: repeatCount > 0 ? matchCount / repeatCount : 1,
      });
    }
    return this.dependencies.get(cacheKey)!;
  }

  /** Whether the sample is consistent with `key` determining `dependent`. */
  mayDetermine(key: SampleColumn, dependent: SampleColumn): boolean {
    return this.getDependency(key, dependent).agreement >= 0.85;
  }

  /** Whether enough rows confirm that `key` determines `dependent`. */
  determines(key: SampleColumn | undefined, dependent: SampleColumn): boolean {
    if (!key) return false;
    const { repeatCount, agreement } = this.getDependency(key, dependent);
    return repeatCount >= 4 && agreement > 0.98;
  }

  /** Whether `a` and `b` identify the same entities, possibly at different granularities. */
  areEquivalent(a: SampleColumn, b: SampleColumn): boolean {
    return this.mayDetermine(a, b) || this.mayDetermine(b, a);
  }
}
