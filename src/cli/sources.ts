/** Files, pipes and standard input, as the library takes them. */
import { createReadStream, statSync } from 'node:fs';
import { buffer } from 'node:stream/consumers';
import { isModelFile } from '../index.ts';

/** A path, or the bytes of something that can be read only once. */
export type Source = string | Uint8Array;

const SIGNATURE_BYTES = 64;

function readBytes(file: string): Promise<Uint8Array> {
  return buffer(file === '-' ? process.stdin : createReadStream(file)).catch(
    (cause: NodeJS.ErrnoException) => {
      throw new Error(`Could not read ${JSON.stringify(file)} (${cause.code}). Check its name.`, { cause });
    },
  );
}

export async function toSource(file: string): Promise<Source> {
  const stats = file === '-' ? undefined : statSync(file, { throwIfNoEntry: false });
  const isStream = file === '-' || stats?.isFIFO() || stats?.isSocket();
  return isStream ? readBytes(file) : file;
}

async function isModel(source: Source): Promise<boolean> {
  if (typeof source !== 'string') return isModelFile(source);
  // The reader has the better message for a file that cannot be opened.
  return buffer(createReadStream(source, { end: SIGNATURE_BYTES })).then(isModelFile, () => false);
}

export function checkStandardInput(files: (string | undefined)[]): void {
  if (files.filter((file) => file === '-').length > 1)
    throw new Error('Standard input can be read only once.');
}

export async function openSources(files: string[]): Promise<{ sources: Source[]; hasModel: boolean }> {
  checkStandardInput(files);
  const sources = await Promise.all(files.map(toSource));
  return { sources, hasModel: (await Promise.all(sources.map(isModel))).includes(true) };
}
