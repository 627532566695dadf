import fc from 'fast-check';
import { zipSync } from 'fflate';
import { describeItem, getEntryValue } from '../../src/data/dataset.ts';
import { readDataset } from '../../src/io/read-dataset.ts';
import { createTestRandom, runInJob } from '../support/job.ts';

export const toBytes = (content) =>
  typeof content === 'string' ? new TextEncoder().encode(content) : content;

/** Reads one file's content, or several as `{ name: content }`, in this thread. The result is plain data. */
export const readFiles = (files, options = {}, split = undefined) =>
  loadPlainResult((job) => readDataset(job, createSources(files, split), options));

/** Reads `first`, and then appends `later` to the result. */
export const readIncrementally = (first, later) =>
  loadPlainResult(async (job) =>
    readDataset(job, [await readDataset(job, createSources(first)), ...createSources(later)]),
  );

function createSources(files, split = (bytes) => [bytes]) {
  const contentByName =
    typeof files === 'string' || files instanceof Uint8Array ? { 'file.csv': files } : files;
  return Object.entries(contentByName).map(([name, content]) => ({ name, chunks: split(toBytes(content)) }));
}

export function loadPlainResult(load) {
  return runInJob(async (job) => {
    const { dataset, summary, files } = await load(job);
    const { byUser, values, times } = dataset.matrix;
    const rows = dataset.users.flatMap((user, row) =>
      Array.from({ length: byUser.rowOffsets[row + 1] - byUser.rowOffsets[row] }, (_, index) => {
        const entry = byUser.rowOffsets[row] + index;
        const item = dataset.items[byUser.indices[entry]];
        return [user, item, getEntryValue(values, entry), ...(times ? [times[entry]] : [])];
      }),
    );
    const items = dataset.items.map((_, index) => describeItem(dataset, index));
    const levels = values?.levels && [...values.levels];
    const { events, newItems, matrix } = dataset;
    // Each row's events as [user, item, value, time, order]. A guest's user is null.
    let row = 0;
    const log =
      events &&
      Array.from(events.items, (item, index) => [
        dataset.users[index < events.rowOffsets[row + 1] ? row : ++row] ?? null,
        dataset.items[item],
        ...[events.values, events.times, events.orders].map((column) => column?.[index]),
      ]);
    const details = { newItems, unrated: matrix.unrated, codes: summary.codedNotes.map(({ code }) => code) };
    return {
      summary,
      files,
      rows,
      items,
      levels,
      ...details,
      log,
      text: rows.map((row) => row.join(' ')).join('; '),
    };
  });
}

export const createZip = (files) =>
  zipSync(Object.fromEntries(Object.entries(files).map(([name, content]) => [name, toBytes(content)])));

/** A minimal workbook with `sheets`. A cell is text, `{ number }` or `{ day }`. `edit` changes its XML. */
export function createWorkbook(sheets, edit = (xmlFiles) => xmlFiles) {
  const namespace = 'http://schemas.openxmlformats.org';
  const relations = `${namespace}/officeDocument/2006/relationships`;
  const escapeXml = (text) => text.replaceAll('&', '&amp;').replaceAll('<', '&lt;');
  const cell = (value, reference) =>
    typeof value === 'string'
      ? `<c r="${reference}" t="inlineStr"><is><t>${escapeXml(value)}</t></is></c>`
      : `<c r="${reference}"${value.day ? ' s="1"' : ''}><v>${value.day ?? value.number}</v></c>`;
  const row = (cells, index) =>
    `<row r="${index + 1}">${cells.map((value, column) => cell(value, String.fromCharCode(65 + column) + (index + 1))).join('')}</row>`;
  const names = Object.keys(sheets);
  const joinSheets = (format) => names.map(format).join('');
  const xmlFiles = {
    'xl/workbook.xml': `<workbook xmlns:r="${relations}"><sheets>${joinSheets((name, index) => `<sheet name="${name}" sheetId="${index + 1}" r:id="s${index}"/>`)}</sheets></workbook>`,
    'xl/_rels/workbook.xml.rels': `<Relationships>${joinSheets((_, index) => `<Relationship Id="s${index}" Type="${relations}/worksheet" Target="worksheets/s${index}.xml"/>`)}<Relationship Id="st" Type="${relations}/styles" Target="styles.xml"/></Relationships>`,
    'xl/styles.xml': '<styleSheet><cellXfs><xf numFmtId="0"/><xf numFmtId="14"/></cellXfs></styleSheet>',
    ...Object.fromEntries(
      names.map((name, index) => [
        `xl/worksheets/s${index}.xml`,
        `<worksheet><sheetData>${sheets[name].map(row).join('')}</sheetData></worksheet>`,
      ]),
    ),
  };
  return createZip(edit(xmlFiles));
}

export const ENCODINGS = {
  utf8: (text) => Buffer.from(text),
  utf8WithBom: (text) => Buffer.from(`\ufeff${text}`),
  utf16le: (text) => Buffer.from(`\ufeff${text}`, 'utf16le'),
  utf16be: (text) => Buffer.from(`\ufeff${text}`, 'utf16le').swap16(),
  windows: (text) => Buffer.from(text.replaceAll('€', '\x80'), 'latin1'),
};

export function createRandomTools(seed) {
  const random = createTestRandom(seed);
  const below = (limit) => Math.floor(random() * limit);
  const pick = (list) => list[below(list.length)];
  const shuffle = (list) =>
    list
      .map((value) => [random(), value])
      .sort(([a], [b]) => a - b)
      .map(([, value]) => value);
  const split = (sequence, maxLength) => {
    const chunks = [];
    for (let index = 0; index < sequence.length;)
      chunks.push(sequence.slice(index, (index += 1 + below(maxLength))));
    return chunks;
  };
  return { below, pick, shuffle, cut: split, chance: (probability) => random() < probability };
}

export const quoteCell = (cell) => `"${cell.replaceAll('"', '""')}"`;

export const checkWithSeeds = (numRuns, check) =>
  fc.assert(
    fc.asyncProperty(fc.noBias(fc.nat()), (seed) => check(createRandomTools(seed))),
    { seed: 1, numRuns: numRuns * Number(process.env.MORE ?? 1), endOnFailure: true },
  );
