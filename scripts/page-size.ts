import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';

/** index.html and every file that it names: scripts, styles, the worker and the kernels. The first lists need no other. */
export function firstDownload(folder: string): { paths: string[]; gzippedBytes: number } {
  const read = (path: string): Buffer => readFileSync(join(folder, path));
  const named = [...String(read('index.html')).matchAll(/(?:src|href)="\.\/([^"]+)"/g)];
  const paths = ['index.html', ...named.map(([, path]) => path)];
  return { paths, gzippedBytes: paths.reduce((sum, path) => sum + gzipSync(read(path)).length, 0) };
}
