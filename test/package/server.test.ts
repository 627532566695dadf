/**
 * The package on servers.
 *
 * @module-tag slow
 */
import { cpSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { loadModel, readRatings, train } from '../../dist/node.js';
import { samplePaths } from '../support/data.ts';
import { install, pack, ROOT, shell, tempFolder, whileServing } from './consumer.ts';

let project;
beforeAll(async () => {
  project = tempFolder();
  await install(project, await pack(project));
});
afterAll(() => rmSync(project, { recursive: true }));

function write(name, content) {
  writeFileSync(join(project, 'next'), content);
  renameSync(join(project, 'next'), join(project, name));
}

test('the example route swaps its model while requests run, and outlives a damaged file', async () => {
  const ratings = await readRatings(samplePaths);
  const [first, second] = await Promise.all(
    ['popular', 'wrmf'].map(async (method) => {
      const bytes = await (await train(ratings, { method })).save();
      return { bytes, list: JSON.stringify(await (await loadModel(bytes)).recommendFor(['12'])) };
    }),
  );
  expect(first.list).not.toBe(second.list);
  cpSync(join(ROOT, 'examples/node/server.js'), join(project, 'server.js'));
  write('shop.covarec', first.bytes);

  await whileServing('node server.js shop.covarec 0 2>errors.txt', project, async (url) => {
    const answers = [];
    let running = true;
    async function ask() {
      const answer = await (await fetch(`${url}?item=12&item=new`)).text();
      answers.push(answer);
      return answer;
    }
    const visitors = Array.from({ length: 8 }, async () => {
      while (running) await ask();
    });
    // A visitor's answer may arrive late, from the model before last. A new request's cannot.
    const serves = ({ list }) => expect.poll(ask).toBe(list);
    await serves(first);
    for (const model of [second, first, second]) {
      write('shop.covarec', model.bytes);
      await serves(model);
    }
    write('shop.covarec', first.bytes.subarray(0, 100));
    await expect.poll(() => shell('cat errors.txt', project)).toMatch(/cut short/);
    running = false;
    await Promise.all(visitors);
    expect(await ask()).toBe(second.list);
    expect(new Set(answers)).toEqual(new Set([first.list, second.list]));
  });
});

test.each([
  ["'https://example.com/shop.covarec'", 'loadModel'],
  ['new Uint8Array(9)', 'loadModel'],
  ["[{ user: 'a', item: 'b' }]", 'readRatings'],
])('where there are no workers, %s to %s is refused with what to do', async (argument, call) => {
  // Edge runtimes take the build for browsers, and like Node they have no global Worker.
  write(
    'edge.js',
    `import * as covarec from './node_modules/covarec/dist/index.js';
    await covarec.${call}(${argument}).catch((error) => console.log(error.name, error.code, error.message));`,
  );
  expect(await shell('node edge.js', project)).toMatch(/^CovarecError UNSUPPORTED .*Run it in Node/);
});

test('no more threads start than Node says are available', async () => {
  write(
    'quota.js',
    `import os from 'node:os';
    import { syncBuiltinESMExports } from 'node:module';
    os.availableParallelism = () => Number(process.argv[2]);
    syncBuiltinESMExports();
    let started = 0;
    process.on('worker', () => started++);
    await (await import('covarec')).engineStatus();
    console.log(started);`,
  );
  for (const cores of [1, 3]) expect(await shell(`node quota.js ${cores}`, project)).toBe(`${cores}\n`);
});
