/** Ingests a columnar table without converting its numbers to text and back. */
import { forEachChunk } from '../../runtime/chunks.ts';
import type { Job } from '../../runtime/job.ts';
import { toCellText, type Table } from '../formats/table.ts';
import type { Ingester } from './ingester.ts';

type Column = ArrayLike<unknown>;
type BasicColumns = [users: Column, items: Column, values?: Column, times?: Column];

function parseTime({ timeParser }: Ingester, cell: unknown): number {
  if (cell instanceof Date) return timeParser.parseNumeric(Number(cell) / 1000);
  return typeof cell === 'number' ? timeParser.parseNumeric(cell) : timeParser.parse(toCellText(cell));
}

/** Stages the rows in [start, end) up to the first that lacks an id or a numeric rating, and returns its index. */
function stageBasicRows(
  ingester: Ingester,
  [users, items, values, times]: BasicColumns,
  start: number,
  end: number,
  firstLine: number,
): number {
  const { staging } = ingester;
  for (let row = start; row < end; row++) {
    const value = values ? values[row] : 1;
    if (typeof value !== 'number' || (values && !ingester.isValidRating(value))) return row;
    const user = staging.users.internValue(users[row]);
    const item = user < 0 ? -1 : staging.items.internValue(items[row]);
    if (item < 0) return row;
    const time = times ? parseTime(ingester, times[row]) : 0;
    if (times && time === 0) ingester.undatedRowCount++;
    staging.setCell('ticks', ingester.timeParser.tick);
    staging.addRow(user, item, value, firstLine + row, time);
  }
  return end;
}

/** Passes every row of `table` to `ingester`, as the progress stage `stage`. Only columns with a role are decoded. */
export async function scanBatches(job: Job, stage: string, table: Table, ingester: Ingester): Promise<void> {
  const { roles, columnCount } = ingester.schema;
  const indices = Object.values(roles);
  const basicIndices = [roles.user, roles.item, roles.rating, roles.time];
  const isBasic = indices.every((index) => basicIndices.includes(index));
  const cells = new Array<string>(columnCount).fill('');
  let [firstLine, startProgress] = [1, 0];
  for await (const { columns, rowCount, progress } of table.readBatches!(indices)) {
    const basicColumns = basicIndices.map((index) => columns[indices.indexOf(index!)]) as BasicColumns;
    await forEachChunk(job, rowCount, (start, end) => {
      job.reportProgress(stage, startProgress + ((progress - startProgress) * start) / rowCount);
      for (let row = start; row < end; row++) {
        if (isBasic && (row = stageBasicRows(ingester, basicColumns, row, end, firstLine)) === end) break;
        for (let column = 0; column < indices.length; column++)
          cells[indices[column]] = toCellText(columns[column][row]);
        ingester.addRow(cells, firstLine + row);
      }
    });
    [firstLine, startProgress] = [firstLine + rowCount, progress];
  }
}
