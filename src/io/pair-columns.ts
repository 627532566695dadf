import { unescapeFormula } from '../csv.ts';
import { CovarecError, quoteText } from '../errors.ts';
import type { Job } from '../runtime/job.ts';
import { isComment, parseNumber } from './cells/values.ts';
import { isKnownName } from './column-names/match.ts';
import { openTables } from './formats/open.ts';
import type { ByteSource } from './formats/source.ts';
import { isBlank, scanTable, type Table } from './formats/table.ts';
import { findFrame } from './schema/frame.ts';
import { guessRoles } from './schema/rows.ts';

export interface PairColumns {
  users: string[];
  items: string[];
  /** In ascending order of rank: each row's rank, or its negated score. Empty if the file has neither. */
  sortKeys: number[];
}

async function scanPairs(job: Job, table: Table, isRanked: boolean): Promise<PairColumns> {
  const rejectFile = (predicate: string): never => {
    const message = `${quoteText(table.name)} ${predicate}. Expected one user and one item in each row.`;
    throw new CovarecError('NOT_RATINGS', message);
  };
  // A first row with no known name is treated as data: an extra result is noticed, whereas a missing one is not.
  const detected = findFrame(table);
  const hasHeader = table.names || detected.names.some(isKnownName);
  const frame = hasHeader ? detected : { ...findFrame(table, false), firstLine: 0 };
  if (frame.rows.length === 0) rejectFile('has no pairs');
  const roles =
    guessRoles(frame, { columns: { rating: null, order: null } }) ??
    rejectFile('has no user and item columns');
  if (isRanked && !hasHeader && frame.rows.some((cells) => cells.length > 2))
    rejectFile('has no header that names its user, item and rank');
  const names = isRanked ? frame.names.map((name) => name.toLowerCase()) : [];
  const [sortName, sign] = names.includes('rank') ? ['rank', 1] : ['score', -1];
  const sortColumn = names.indexOf(sortName);
  const pairs: PairColumns = { users: [], items: [], sortKeys: [] };
  await scanTable(job, 'Reading the pairs', table, {
    addRow(cells, line) {
      if (line < frame.firstLine || isBlank(cells) || isComment(cells, frame.names.length)) return;
      const [user, item] = [cells[roles.user!]?.trim(), cells[roles.item!]?.trim()];
      if (!user || !item) rejectFile(`has no ${user ? 'item' : 'user'} in line ${line}`);
      pairs.users.push(unescapeFormula(user));
      pairs.items.push(unescapeFormula(item));
      if (sortColumn < 0) return;
      const value = parseNumber(cells[sortColumn] ?? '');
      if (Number.isNaN(value)) rejectFile(`has no ${sortName} in line ${line}`);
      pairs.sortKeys.push(sign * value);
    },
    rejectRow: (line, reason) => rejectFile(`has ${reason} in line ${line}`),
  });
  return pairs;
}

/** Each row's user and item. Results are matched to rows by position, so an invalid row is an error, never skipped. */
export function readPairColumns(job: Job, source: ByteSource, isRanked = false): Promise<PairColumns> {
  return openTables(job, [source], {}, (tables, rejectedFiles) => {
    if (tables.length === 0) throw rejectedFiles[0].error;
    if (tables.length === 1) return scanPairs(job, tables[0], isRanked);
    const message = `${quoteText(source.name)} holds ${tables.length} tables. Pass only the table of pairs.`;
    throw new CovarecError('AMBIGUOUS_FILE', message);
  });
}
