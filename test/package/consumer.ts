/** Someone else's project, outside the checkout. The package is built first, by `npm run build`. */
import { exec, spawn } from 'node:child_process';
import { once } from 'node:events';
import { cpSync, mkdtempSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { promisify } from 'node:util';

export const ROOT = resolve(import.meta.dirname, '../..');

/** `npm test` passes its own project to its children in these variables. */
const env = Object.fromEntries(
  Object.entries(process.env).filter(([name]) => !/^npm_(package|config_local)/.test(name)),
);

export async function shell(command, cwd) {
  const { stdout } = await promisify(exec)(command, { cwd, env, maxBuffer: 2 ** 28 }).catch((error) => {
    throw new Error(`${error.message}\n${error.stdout.slice(-4000)}`);
  });
  return stdout;
}

export const tempFolder = () => mkdtempSync(join(tmpdir(), 'covarec-'));

export function addSample(folder) {
  for (const name of ['ratings.csv', 'films.csv', 'orders.csv', 'products.csv'])
    cpSync(join(ROOT, 'public/sample', name), join(folder, name));
}

/** Packs the built package into `folder`. It packs a copy, so that `prepare` cannot rebuild under other tests. */
export async function pack(folder) {
  const copy = join(folder, 'unpacked');
  const manifest = JSON.parse(readFileSync(join(ROOT, 'package.json'), 'utf8'));
  for (const name of [...manifest.files, 'LICENSE', 'README.md'])
    cpSync(join(ROOT, name), join(copy, name), { recursive: true });
  writeFileSync(join(copy, 'package.json'), JSON.stringify({ ...manifest, scripts: {} }));
  await shell('npm pack --pack-destination ..', copy);
  return join(folder, `covarec-${manifest.version}.tgz`);
}

/** Makes `folder` a project that depends on `source`, and has the sample. */
export async function install(folder, source) {
  writeFileSync(join(folder, 'package.json'), '{ "private": true, "type": "module" }');
  addSample(folder);
  await shell(`npm install --no-audit --no-fund --prefer-offline "${source}"`, folder);
}

/** Runs a command that serves the page, for as long as `use` takes. */
export async function whileServing(command, cwd, use) {
  // In a group of its own, because npx does not pass signals on to the server.
  const child = spawn(command, {
    cwd,
    env,
    shell: true,
    detached: true,
    stdio: ['ignore', 'pipe', 'inherit'],
  });
  const failed = once(child, 'close').then(() => ['']);
  const [line] = await Promise.race([once(child.stdout, 'data'), failed]);
  if (!line) throw new Error(`${command} ended without serving.`);
  try {
    return await use(/http:\S+/.exec(line)[0]);
  } finally {
    process.kill(-child.pid);
  }
}

/** Fenced blocks. `<!-- browser -->` on the line above a block becomes its `mark`. */
function blocksOf(text) {
  const found = text.matchAll(/^(?:<!-- (browser) -->\s+)? *```(\w+)\n([^]*?)^ *```/gm);
  return Array.from(found, ([, mark, language, code]) => ({ mark, language, code }));
}

const textOf = (path) => readFileSync(join(ROOT, path), 'utf8');

/** The commands of a `sh` or `console` block. */
export const commandsOf = (code) => code.replaceAll('\\\n', ' ').replace(/^\$ /gm, '').trim().split(/\n */);

/** Whether a command of a `console` block runs with the package, the sample and the examples alone. */
export const runsAlone = (line) => /^(npx covarec|node) /.test(line);

/** The READMEs and the docs. */
export function documents() {
  const names = readdirSync(join(ROOT, 'docs')).filter((name) => name.endsWith('.md'));
  const paths = ['README.md', 'examples/README.md', ...names.map((name) => `docs/${name}`)];
  return paths.map((path) => ({ path, blocks: blocksOf(textOf(path)) }));
}

/** The same of covarec 0.1. */
export function firstManual() {
  const [, ...pages] = textOf('test/fixtures/manual-0.1.md').split(/^## /m);
  return pages.map((text) => ({ path: `0.1/${text.split('\n')[0]}`, blocks: blocksOf(text) }));
}
