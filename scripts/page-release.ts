/** The last step of the page's build: names the release, and gives it a service worker that knows its files. */
import { createHash } from 'node:crypto';
import { readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { build } from 'rolldown';
import { type Release, RELEASE_META, SERVICE_WORKER } from '../src/ui/offline/release.ts';

const sha256 = (content: string | Buffer, encoding: 'hex' | 'base64'): string =>
  createHash('sha256').update(content).digest(encoding);

export async function sealRelease(folder: string): Promise<void> {
  const paths = readdirSync(folder, { recursive: true, encoding: 'utf8' })
    .map((path) => path.replaceAll('\\', '/'))
    .filter((path) => statSync(join(folder, path)).isFile() && !['index.html', SERVICE_WORKER].includes(path))
    .sort();
  const files = Object.fromEntries(
    paths.map((path) => [path, `sha256-${sha256(readFileSync(join(folder, path)), 'base64')}`]),
  );
  const index = join(folder, 'index.html');
  const page = readFileSync(index, 'utf8');
  const release: Release = { id: sha256(page + JSON.stringify(files), 'hex').slice(0, 16), files };
  writeFileSync(index, page.replace(new RegExp(`(?<="${RELEASE_META}" content=")\\w*`), release.id));
  await build({
    input: join(import.meta.dirname, '../src/ui/offline/service-worker.ts'),
    transform: { define: { RELEASE: JSON.stringify(release) } },
    output: { file: join(folder, SERVICE_WORKER), format: 'iife', minify: true },
  });
}
