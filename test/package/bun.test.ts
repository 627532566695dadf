/** @module-tag slow */
import { rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import which from 'which';
import { commandsOf, documents, install, pack, shell, tempFolder } from './consumer.ts';

const bunPath = which.sync('bun', { nothrow: true });
// DO_NOT_TRACK turns off Bun's crash reports.
const bun = `DO_NOT_TRACK=1 "${bunPath}" --no-install`;
const { blocks } = documents().find(({ path }) => path === 'README.md');
const findCode = (language) => blocks.find((block) => block.language === language).code;

describe.skipIf(!bunPath && !process.env.COVAREC_NO_SKIP)('Bun gives the output of Node', () => {
  let project;
  beforeAll(async () => {
    project = tempFolder();
    await install(project, await pack(project));
  });
  afterAll(() => rmSync(project, { recursive: true }));

  test("for the README's example", async () => {
    // The two runtimes format objects differently.
    const printJson = 'console.log = (value) => process.stdout.write(JSON.stringify(value));';
    writeFileSync(join(project, 'example.js'), `${printJson}\n${findCode('js')}`);
    const actual = await shell(`${bun} example.js`, project);
    expect(actual).toContain('"title"');
    expect(actual).toBe(await shell('node example.js', project));
  });

  test("for the README's commands", async () => {
    const cli = 'node_modules/covarec/dist/cli.js';
    const [recommend, train] = commandsOf(findCode('sh')).map((line) => line.replace('npx covarec', cli));
    const actual = await shell(`${bun} ${recommend}`, project);
    expect(actual).toMatch(/^user,rank,item/);
    expect(actual).toBe(await shell(`node ${recommend}`, project));

    await shell(`${bun} ${train}`, project);
    const similar = `${cli} similar shop.covarec --count 2`;
    expect(await shell(`${bun} ${similar}`, project)).toBe(await shell(`node ${similar}`, project));
  });
});
