/** The libraries are bundled, so their licenses have to travel with the bundles. */
import { readdirSync, readFileSync } from 'node:fs';
import type { Plugin } from 'vite';

export const LICENSES = 'THIRD-PARTY-LICENSES.txt';
/** Where the engine's build lists the workers' modules: later builds see a worker only as text. */
export const WORKER_MODULES = 'build/modules.json';

type Output = { type: string; moduleIds?: string[] }[];

export const modulesOf = (output: Output): string[] => output.flatMap((file) => file.moduleIds ?? []);

function noticeOf(folder: string): string {
  const { name, version, license, author } = JSON.parse(readFileSync(`${folder}/package.json`, 'utf8'));
  const texts = readdirSync(folder)
    .filter((file) => /^(licen[cs]e|notice)/i.test(file))
    .map((file) => readFileSync(`${folder}/${file}`, 'utf8').trim());
  const body = texts.join('\n\n') || `By ${author?.name ?? author}. The package carries no license text.`;
  return `${name} ${version} (${license})\n\n${body}\n`;
}

/** The license of every package that these modules, or a worker's, come from. */
export function licensesOf(modules: string[]): string {
  const all: string[] = [...modules, ...JSON.parse(readFileSync(WORKER_MODULES, 'utf8'))];
  const folders = all.flatMap(
    (id) => /^[^\0].*\/node_modules\/(?:@[^/]+\/)?[^/]+/.exec(id.replaceAll('\\', '/')) ?? [],
  );
  // The kernels hold parts of AssemblyScript's standard library.
  const notices = new Set([...new Set(folders), 'node_modules/assemblyscript'].map(noticeOf));
  return ['covarec bundles these libraries.\n', ...[...notices].sort()].join(`\n${'-'.repeat(80)}\n\n`);
}

/** Puts the licenses beside the page, which may be hosted without the rest of the package. */
export const licensesFile: Plugin = {
  name: 'licenses',
  generateBundle(_, bundle) {
    this.emitFile({
      type: 'asset',
      fileName: LICENSES,
      source: licensesOf(modulesOf(Object.values(bundle))),
    });
  },
};
