import { once } from 'node:events';
import { fstatSync, writeFileSync } from 'node:fs';
import { constants } from 'node:os';
import { clearLine, cursorTo } from 'node:readline';
import type { Progress } from '../index.ts';

/** Control characters but tab and line feed, and the marks that reorder a line. */
const UNPRINTABLE = /[^\P{Cc}\t\n]|[\u202a-\u202e\u2066-\u2069]/gu;
const BAR_WIDTH = 24;
const REDRAW_MS = 80;

let barShown = false;
let barDrawnAt = 0;

const escapeCharacter = (character: string): string =>
  `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`;

/** Escapes control characters, which a terminal would act on. The escapes are JSON's, so JSON stays valid. */
export const escapeControls = (text: string): string => text.replace(UNPRINTABLE, escapeCharacter);

/** As `escapeControls`, for text that has to stay on one line. */
export const escapeLine = (text: string): string => escapeControls(text).replace(/[\t\n]/g, escapeCharacter);

function clearBar(): void {
  if (!barShown) return;
  barShown = false;
  cursorTo(process.stderr, 0);
  clearLine(process.stderr, 0);
}

function drawBar({ stage, fraction }: Progress): void {
  if (performance.now() - barDrawnAt < REDRAW_MS) return;
  barDrawnAt = performance.now();
  const bar = '█'.repeat(Math.round(fraction * BAR_WIDTH)).padEnd(BAR_WIDTH, '░');
  const line = `${bar} ${String(Math.floor(100 * fraction)).padStart(3)}% ${escapeLine(stage)}`;
  clearBar();
  process.stderr.write(line.slice(0, (process.stderr.columns || 80) - 1));
  barShown = true;
}

/** Shows a bar on a terminal, and costs nothing elsewhere. */
export const onProgress = process.stderr.isTTY ? drawBar : undefined;

/** Writes whole lines to standard error. */
export function writeStderr(text: string): void {
  clearBar();
  process.stderr.write(escapeControls(text));
}

export function printNotes(...notes: string[]): void {
  for (const text of notes) writeStderr(`note: ${escapeLine(text)}\n`);
}

function failToWrite(error: NodeJS.ErrnoException): never {
  if (error.code === 'EPIPE') process.exit(0);
  exitWithError(`The results could not be written (${error.message}).`);
}

/** Writes to standard output, or fails if any of it is lost. False asks the caller to wait for a pipe to drain. */
export function writeStdout(text: string): boolean {
  const stats = fstatSync(1);
  if (process.stdout.isTTY || stats.isFIFO() || stats.isSocket()) return process.stdout.write(text);
  try {
    // Node's own stream to a file ignores a short write, which is how a disk that fills up shows.
    writeFileSync(1, text);
    return true;
  } catch (error) {
    failToWrite(error as Error);
  }
}

/** Writes results, no faster than they are read. A pipe may end in a terminal too, so all text is escaped. */
export async function printText(pieces: string | Iterable<string>): Promise<void> {
  clearBar();
  for (const piece of typeof pieces === 'string' ? [pieces] : pieces)
    if (!writeStdout(escapeControls(piece))) await once(process.stdout, 'drain');
}

export function printJson(result: unknown): Promise<void> {
  const untype = (_: string, value: unknown): unknown =>
    ArrayBuffer.isView(value) ? Array.from(value as Float32Array) : value;
  return printText(`${JSON.stringify(result, untype)}\n`);
}

/** Rows in aligned columns. */
export function formatTable(rows: readonly (readonly (string | number)[])[]): string {
  const cells = rows.map((row) => row.map((cell) => escapeLine(String(cell))));
  const width = (column: number): number => Math.max(...cells.map((row) => row[column]?.length ?? 0));
  const lines = cells.map((row) => row.map((cell, column) => cell.padEnd(width(column))).join('  '));
  return lines.map((line) => `${line.trimEnd()}\n`).join('');
}

export function exitWithError(error: unknown): never {
  writeStderr(`error: ${escapeLine(error instanceof Error ? error.message : String(error))}\n`);
  process.exit(1);
}

/** Exits with the usual status. Unlike a signal's default action, this waits for synchronous work to end. */
export function exitOnSignal(signal: NodeJS.Signals): void {
  process.on(signal, () => process.exit(128 + constants.signals[signal]));
}

/** Ends quietly on Ctrl-C and when the reader of a pipe closes it. */
export function guardStreams(): void {
  process.on('exit', clearBar);
  exitOnSignal('SIGINT');
  process.stdout.on('error', failToWrite);
  // A closed standard error must not stop the results.
  process.stderr.on('error', () => {});
}
