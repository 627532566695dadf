/** Opens files and lists directories by path. */
import type { Stats } from 'node:fs';
import { open, readdir, stat } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { LIMITS, createFileCountError } from '../io/limits.ts';
import { CovarecError, quoteText } from '../errors.ts';

interface Entry {
  name: string;
  path: string;
}

/** Hidden files, and the markers that Spark and Hadoop leave. */
const IGNORED_NAMES = /^\.|^_(SUCCESS|temporary|metadata|common_metadata|_MACOSX)$/;

const tryStat = (path: string): Promise<Stats | undefined> => stat(path).catch(() => undefined);

/** Lists files recursively, by name, or returns undefined if `root` is no directory. Skips links to directories. */
export async function listDirectory(root: string): Promise<Entry[] | undefined> {
  if (!(await tryStat(root))?.isDirectory()) return undefined;
  const files: Entry[] = [];
  let entryCount = 0;
  async function visitDirectory(directory: Entry): Promise<void> {
    const entries = await readdir(directory.path, { withFileTypes: true }).catch(({ code }) => {
      throw new CovarecError(
        'UNREADABLE_FILE',
        `Could not open the directory ${quoteText(directory.path)} (${code}).`,
      );
    });
    if ((entryCount += entries.length) > LIMITS.archiveEntries)
      throw createFileCountError(LIMITS.archiveEntries);
    for (const entry of entries
      .filter(({ name }) => !IGNORED_NAMES.test(name))
      .sort((a, b) => (a.name < b.name ? -1 : 1))) {
      const child = { name: `${directory.name}/${entry.name}`, path: join(directory.path, entry.name) };
      if (entry.isDirectory()) await visitDirectory(child);
      else if (entry.isFile() || (await tryStat(child.path))?.isFile()) files.push(child);
    }
  }
  await visitDirectory({ name: basename(root), path: root });
  if (files.length === 0)
    throw new CovarecError('NOT_RATINGS', `The directory ${quoteText(root)} has no files.`);
  return files;
}

export async function openPath(path: string): Promise<{ size: number; chunks: AsyncIterable<Uint8Array> }> {
  const file = await open(path);
  const { size } = await file.stat();
  async function* readChunks(): AsyncGenerator<Uint8Array> {
    // Plain views, because a Buffer's `slice` makes no copy.
    for await (const { buffer, byteOffset, length } of file.createReadStream({ highWaterMark: 1 << 20 }))
      yield new Uint8Array(buffer, byteOffset, length);
  }
  return { size, chunks: readChunks() };
}
