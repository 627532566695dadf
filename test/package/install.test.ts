// @module-tag slow
import { cpSync, existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { gzipSync } from 'node:zlib';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { install, pack, ROOT, shell, tempFolder, whileServing } from './consumer.ts';

let temp, tarball;
beforeAll(async () => {
  temp = tempFolder();
  tarball = await pack(temp);
});
afterAll(() => rmSync(temp, { recursive: true }));

/** A repository of the files as they are now, committed or not. */
async function gitUrl() {
  const repository = join(temp, 'repository');
  const files = (await shell('git ls-files -z --cached --others --exclude-standard', ROOT)).split('\0');
  for (const file of files.filter((file) => file && existsSync(join(ROOT, file))))
    cpSync(join(ROOT, file), join(repository, file));
  const commit = 'git -c user.name=Test -c user.email=test@example.com commit -q --no-gpg-sign -m Test';
  await shell(`git init -q && git add . && ${commit}`, repository);
  return `git+${pathToFileURL(repository)}`;
}

describe.each([
  ['tarball', () => tarball],
  ['git', gitUrl],
])('installed from %s', (name, source) => {
  let project;
  beforeAll(async () => {
    project = join(temp, name);
    mkdirSync(project);
    await install(project, await source());
  }, 400_000);

  test('the library recommends, in the Node example', async () => {
    cpSync(join(ROOT, 'examples/node'), project, { recursive: true });
    expect(await shell('node recommend.js ratings.csv films.csv', project)).toMatch(
      /:\n( {2}.+ \(\d{4}\)\n){5}$/,
    );
  });

  test('npx covarec recommends', async () => {
    const lines = (await shell('npx covarec recommend ratings.csv --method covariance --count 1', project))
      .trim()
      .split(/\r?\n/);
    expect(lines[0]).toBe('user,rank,item,score');
    expect(lines.length).toBeGreaterThan(100);
  });

  test('npx covarec serves the page', () =>
    whileServing('npx covarec', project, async (url) => {
      const [, script] = /<script[^>]* src="([^"]+)"/.exec(await (await fetch(url)).text());
      expect((await fetch(new URL(script, url))).headers.get('content-type')).toMatch(/javascript/);
    }));

  // The rest depends on the built files alone, which are the same either way.
  if (name === 'git') return;

  test.each([
    ["'covarec'", 'covarec'],
    ["'covarec' as built for browsers", './node_modules/covarec/dist/index.js'],
    ["'covarec/element'", 'covarec/element'],
  ])('importing %s on a server defines and starts nothing', async (_, entry) => {
    const script = `
      const state = () => JSON.stringify([Reflect.ownKeys(globalThis).map(String), process.report.getReport().workers]);
      const before = state();
      const names = Object.keys(await import('${entry}'));
      process.stdout.write(String(names.length > 0 && state() === before));`;
    writeFileSync(join(project, 'server.js'), script);
    expect(await shell('node server.js', project)).toBe('true');
  });

  test('the types stand alone, and catch mistakes', async () => {
    const source = `
      import { loadModel, readRatings, train } from 'covarec';
      import 'covarec/element';
      const ratings = await readRatings('ratings.csv');
      const model = await loadModel(await (await train(ratings, { method: 'wrmf', rank: 8 })).save());
      const list = document.createElement('covarec-list');
      list.history = await model.popularItems();
      list.addEventListener('covarec-select', (event) => event.detail.item.score.toFixed());
      // @ts-expect-error
      await train(ratings, { rank: 'high' });
      // @ts-expect-error
      list.history = 5;`;
    writeFileSync(join(project, 'typed.ts'), source);
    const tsc = join(ROOT, 'node_modules/typescript/bin/tsc');
    expect(await shell(`node "${tsc}" --noEmit --strict --module nodenext typed.ts`, project)).toBe('');
  });
});

test('publint finds nothing', async () => {
  expect(await shell(`npx publint run --strict "${tarball}"`, ROOT)).toMatch(/All good/);
});

test('attw finds nothing', async () => {
  await expect(shell(`npx attw "${tarball}"`, ROOT)).resolves.toMatch(/covarec\/element/);
});

test("the bundled libraries' licenses are shipped", () => {
  const read = (folder) => readFileSync(join(temp, 'unpacked', folder, 'THIRD-PARTY-LICENSES.txt'), 'utf8');
  for (const name of ['comlink', 'valibot', 'fflate', 'commander'])
    expect(read('dist')).toContain(`\n${name} `);
  for (const name of ['comlink', 'lit', '@observablehq/plot'])
    expect(read('dist/page')).toContain(`\n${name} `);
});

test('the element, with its worker, is under 60 kB gzipped', () => {
  expect(gzipSync(readFileSync(join(ROOT, 'dist/element.js'))).length).toBeLessThan(60_000);
});
