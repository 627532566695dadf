import { existsSync, mkdirSync, mkdtempSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';

export const ROOT = resolve(import.meta.dirname, '..');
export const CACHE = resolve(ROOT, process.env.COVAREC_BENCH_CACHE ?? '.cache/bench');

/** The path of a file in the cache, which `write` makes the first time. An interrupted write does not count. */
export function cachedFile(name: string, write: (path: string) => void): string {
  const path = join(CACHE, name);
  if (existsSync(path)) return path;
  mkdirSync(CACHE, { recursive: true });
  const draft = `${path}.${process.pid}.tmp`;
  write(draft);
  renameSync(draft, path);
  return path;
}

/** Yields what `measure` yields, giving it a path in a temporary directory that is removed afterward. */
export async function* useTemporaryFile<T>(
  name: string,
  measure: (path: string) => AsyncIterable<T>,
): AsyncIterable<T> {
  mkdirSync(CACHE, { recursive: true });
  const directory = mkdtempSync(join(CACHE, 'temporary-'));
  try {
    yield* measure(join(directory, name));
  } finally {
    rmSync(directory, { recursive: true });
  }
}

export async function cachedJson<T>(name: string, compute: () => T | Promise<T>): Promise<T> {
  const text = existsSync(join(CACHE, `${name}.json`)) ? '' : JSON.stringify(await compute());
  return JSON.parse(
    readFileSync(
      cachedFile(`${name}.json`, (draft) => writeFileSync(draft, text)),
      'utf8',
    ),
  );
}
