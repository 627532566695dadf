import { strFromU8, strToU8, zipSync } from 'fflate';
import readWorkbook from 'read-excel-file/universal';
import { quoteText } from '../../errors.ts';
import type { Job } from '../../runtime/job.ts';
import { createLimitError, LIMITS } from '../limits.ts';
import { awaitTask } from './await-task.ts';
import { concatBytes, type ByteSource } from './source.ts';
import { createMemoryTable, createNotRatingsError, createUnreadableError, toCellText } from './table.ts';
import type { Table } from './table.ts';

const WORKBOOK_PATH = 'xl/workbook.xml';

/** A workbook's XML files by path. */
type XmlFiles = Record<string, Uint8Array>;
type Sheet = [name: string, rows: string[][]];

async function readXmlFiles(name: string, entries: ByteSource[]): Promise<XmlFiles> {
  const xmlEntries = entries.filter((entry) => /\.(xml|rels)$/.test(entry.name));
  if (xmlEntries.reduce((sum, entry) => sum + entry.size!, 0) > LIMITS.workbookBytes)
    throw createLimitError(quoteText(name), LIMITS.workbookBytes, 'bytes of workbook XML', 'Save it as CSV.');
  const files: XmlFiles = {};
  for (const entry of xmlEntries) {
    const chunks: Uint8Array[] = [];
    for await (const chunk of entry.chunks) chunks.push(chunk);
    files[entry.name] = concatBytes(chunks);
  }
  return files;
}

/** The attributes of each `tag` element, without namespace prefixes. */
function findElements(xml: string, tag: string): Record<string, string>[] {
  return [...xml.matchAll(new RegExp(`<(?:\\w+:)?${tag}\\s(?:[^<>"']|"[^"<]*"|'[^'<]*')*>`, 'g'))].map(
    ([element]) =>
      Object.fromEntries(
        [...element.matchAll(/[\s:](\w+)\s*=\s*(["'])(.*?)\2/g)].map(([, name, , value]) => [name, value]),
      ),
  );
}

const parseColumnLetters = (letters: string): number =>
  [...letters].reduce((sum, letter) => sum * 26 + letter.charCodeAt(0) - 64, 0);
const formatColumnLetters = (column: number): string =>
  column > 0
    ? formatColumnLetters(Math.floor((column - 1) / 26)) + String.fromCharCode(65 + ((column - 1) % 26))
    : '';

/** A row or cell that directly follows the previous one may omit its `r` attribute, which the library requires. */
function addCellReferences(sheet: Uint8Array): Uint8Array {
  const xml = strFromU8(sheet);
  if (!/<(\w+:)?c(?=[\s/>])(?![^<>]*\sr\s*=)/.test(xml)) return sheet;
  const pattern = /<(?:\w+:)?(row|c)(?=[\s/>])(?=[^<>]*\sr\s*=\s*["']([A-Z]*)(\d+)|)/g;
  let [row, column] = [0, 0];
  return strToU8(
    xml.replace(pattern, (tagStart, tag, letters, digits) => {
      if (tag === 'row') [row, column] = [Number(digits ?? row + 1), 0];
      else column = letters ? parseColumnLetters(letters) : column + 1;
      return digits ? tagStart : `${tagStart} r="${formatColumnLetters(column)}${row}"`;
    }),
  );
}

/** Copies a merged cell's value to every row of its range, in the first column only, so that a title stays one cell. */
function fillMergedCells(rows: string[][], sheet: Uint8Array): void {
  // Valid ranges do not overlap, so the cell count bounds the work for a malformed file.
  let budget = rows.length * (rows[0]?.length ?? 0);
  for (const { ref } of findElements(strFromU8(sheet), 'mergeCell')) {
    const [, letters, first, last] = /^([A-Z]+)(\d+):[A-Z]+(\d+)$/.exec(ref) ?? [];
    const column = parseColumnLetters(letters ?? '') - 1;
    const value = rows[Number(first) - 1]?.[column];
    for (let row = Number(first); value && row < Math.min(Number(last), rows.length) && budget-- > 0; row++)
      rows[row][column] = value;
  }
}

/** Writers format one number in many ways (1.2345678E7, 12345678.0). Digit strings are kept, to preserve long ids. */
const normalizeNumber = (text: string): string => (/^\d+$/.test(text) ? text : toCellText(Number(text)));

/** Parsing does not yield, so it runs on another thread if there is one. */
export async function parseSheets(files: XmlFiles): Promise<Sheet[]> {
  // The library accepts only "1" for XML's boolean true.
  const workbook = strFromU8(files[WORKBOOK_PATH]).replace(/(date1904\s*=\s*["'])true/, '$11');
  files[WORKBOOK_PATH] = strToU8(workbook);
  const relations = findElements(strFromU8(files['xl/_rels/workbook.xml.rels']), 'Relationship');
  if (!relations.some(({ Type }) => Type.endsWith('/worksheet'))) return [];
  const paths = findElements(workbook, 'sheet').map(({ id }) => {
    const { Target } = relations.find(({ Id }) => Id === id)!;
    return Target.startsWith('/') ? Target.slice(1) : `xl/${Target}`;
  });
  for (const path of paths) if (files[path]) files[path] = addCellReferences(files[path]);
  // For a compressed zip the library starts its own workers, which neither Node nor a strict CSP allows.
  const zip = zipSync(files, { level: 0 });
  const sheets = await readWorkbook(new Blob([zip as BlobPart]), { parseNumber: normalizeNumber });
  return sheets.flatMap(({ sheet, data }, index) => {
    // Chart, dialog and macro sheets have no cells.
    if (!data) return [];
    const rows = data.map((row) => row.map(toCellText));
    fillMergedCells(rows, files[paths[index]]);
    return [[sheet, rows]];
  });
}

/** Returns one table for each worksheet. */
export async function openWorkbook(job: Job, name: string, entries: ByteSource[]): Promise<Table[]> {
  const files = await readXmlFiles(name, entries);
  const task = (job.createTaskRunners().at(-1)?.('parseSheets', files) ?? parseSheets(files)) as Promise<
    Sheet[]
  >;
  const sheets = await awaitTask(job, task);
  if (!sheets) throw createUnreadableError(name, 'is a damaged workbook');
  if (sheets.length === 0) throw createNotRatingsError(name, 'is a workbook with no worksheet');
  return sheets.map(([sheet, rows]) =>
    createMemoryTable(sheets.length > 1 ? `${name}/${sheet}` : name, rows.length, (row) => rows[row]),
  );
}
