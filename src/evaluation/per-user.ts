/** Builds the table of per-user results. */
import { findIdIndex, type Dataset } from '../data/dataset.ts';
import { forEachRow } from '../data/events/select.ts';
import { getRowLength } from '../linalg/matrix.ts';
import type { Job } from '../runtime/job.ts';
import type { PerUserResults } from '../types/evaluation.ts';

type Columns = Record<string, Float64Array>;

const createTable = (user: string[], columns: [string, Float64Array][]): PerUserResults =>
  ({ user, ...Object.fromEntries(columns) }) as PerUserResults;

const getNumericColumns = (table: PerUserResults): [string, Float64Array][] =>
  Object.entries(table as unknown as Columns).filter(([name]) => name !== 'user');

/** Collects the rows of one fold. After `addRow`, the caller adds one cell for each of `columnNames`, in order. */
export class TableBuilder {
  private readonly users: string[] = [];
  /** Row-major. */
  private cells = new Float64Array(1024);
  private cellCount = 0;

  constructor(private readonly columnNames: string[]) {}

  addRow(user: string): void {
    const requiredLength = this.users.push(user) * this.columnNames.length;
    if (requiredLength <= this.cells.length) return;
    const cells = new Float64Array(2 * requiredLength);
    cells.set(this.cells);
    this.cells = cells;
  }

  addCell(value: number): void {
    this.cells[this.cellCount++] = value;
  }

  addCells(values: Float64Array): void {
    for (let index = 0; index < values.length; index++) this.addCell(values[index]);
  }

  build(): PerUserResults {
    const { users, cells, columnNames } = this;
    const columns = columnNames.map((name, column): [string, Float64Array] => {
      const values = new Float64Array(users.length);
      for (let row = 0; row < values.length; row++) values[row] = cells[row * columnNames.length + column];
      return [name, values];
    });
    return createTable(users, [['fold', new Float64Array(users.length)], ...columns]);
  }
}

/** Concatenates the tables of the folds, and numbers them in the column `fold`. */
export function concatenateTables(tables: PerUserResults[]): PerUserResults {
  const users = ([] as string[]).concat(...tables.map(({ user }) => user));
  const sharedColumns = getNumericColumns(tables[0]).filter(([name]) =>
    tables.every((table) => name in table),
  );
  const columns = sharedColumns.map(([name]): [string, Float64Array] => {
    const values = new Float64Array(users.length);
    let offset = 0;
    for (const [fold, table] of tables.entries()) {
      const end = offset + table.user.length;
      if (name === 'fold') values.fill(fold, offset, end);
      else values.set((table as unknown as Columns)[name], offset);
      offset = end;
    }
    return [name, values];
  });
  return createTable(users, columns);
}

/** CSR: the prediction errors of each of `users`. */
interface UserResiduals {
  users: string[];
  rowOffsets: Uint32Array;
  residuals: Float32Array;
}

/** Adds the columns `rated`, `rmse` and `mae` to one fold's table, and a row for each user whose list was not tested. */
export async function joinRatingErrors(
  job: Job,
  table: PerUserResults,
  { users, rowOffsets, residuals }: UserResiduals,
  train: Pick<Dataset, 'users' | 'matrix'>,
): Promise<PerUserResults> {
  const rowByUser = new Map(table.user.map((user, row) => [user, row]));
  for (const [index, user] of users.entries())
    if (rowOffsets[index] < rowOffsets[index + 1] && !rowByUser.has(user))
      rowByUser.set(user, rowByUser.size);
  const createColumn = (name: string, values: ArrayLike<number> = []): [string, Float64Array] => {
    const isCount = ['fold', 'historyLength', 'tested', 'rated'].includes(name);
    const column = new Float64Array(rowByUser.size).fill(isCount ? 0 : NaN);
    column.set(values);
    return [name, column];
  };
  const joined = createTable(
    [...rowByUser.keys()],
    [
      ...getNumericColumns(table).map(([name, values]) => createColumn(name, values)),
      ...['rated', 'rmse', 'mae'].map((name) => createColumn(name)),
    ],
  ) as Required<PerUserResults>;
  await forEachRow(job, users.length, (user) => {
    const [start, end] = [rowOffsets[user], rowOffsets[user + 1]];
    if (start === end) return;
    let [squaredError, absoluteError] = [0, 0];
    for (let entry = start; entry < end; entry++) {
      squaredError += residuals[entry] ** 2;
      absoluteError += Math.abs(residuals[entry]);
    }
    const row = rowByUser.get(users[user])!;
    joined.rated[row] = end - start;
    joined.rmse[row] = Math.sqrt(squaredError / (end - start));
    joined.mae[row] = absoluteError / (end - start);
    const trainRow = row < table.user.length ? -1 : findIdIndex(train.users, users[user]);
    if (trainRow >= 0) joined.historyLength[row] = getRowLength(train.matrix.byUser, trainRow);
  });
  return joined;
}
