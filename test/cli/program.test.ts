// @module-tag slow
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import { version } from '../../package.json';
import { describeOptions, readRatings } from '../../src/index.ts';
import { samplePaths } from '../support/data.ts';
import {
  CLI,
  getErrorMessage,
  waitForExit,
  getJsonOutput,
  getOutput,
  scratchDirectory,
  writeScratchFile,
  spawnCommand,
} from './support.ts';

const [RATINGS] = samplePaths;
const onWindows = process.platform === 'win32';

test('has a version, examples, and a flag for every declared option', async () => {
  expect(await getOutput(['--version'])).toBe(`${version}\n`);
  expect(await getOutput(['--help'])).toContain('Examples:');
  const help = (await getOutput(['recommend', '--help'])).replaceAll('-', '');
  const { methods, train, list } = await describeOptions();
  for (const name of [train, list, ...methods.map(({ options }) => options)].flatMap(Object.keys))
    expect(help).toContain(`  ${name.toLowerCase()} `);
});

describe('inspect', () => {
  test('shows what each file and column was taken for', async () => {
    const text = await getOutput(['inspect', ...samplePaths]);
    expect(text).toMatch(/1: user +2: item +3: rating +4: time/);
    expect(text).toMatch(/films\.csv: titles/);
    expect(text).toMatch(/users +1,500/);
  });

  test('reads standard input', async () => {
    expect(await getJsonOutput(['inspect', '-'], readFileSync(RATINGS))).toEqual(
      (await readRatings(RATINGS)).summary,
    );
  });

  test.skipIf(onWindows)('reads a pipe that is given by its path', async () => {
    const shell = spawn('sh', [
      '-c',
      'cat "$2" | "$0" "$1" inspect --json /dev/stdin',
      process.execPath,
      CLI,
      RATINGS,
    ]);
    expect(JSON.parse((await waitForExit(shell)).stdout)).toEqual((await readRatings(RATINGS)).summary);
  });

  test('flags override every guess', async () => {
    const file = writeScratchFile('odd.txt', 'a\tx\t4\nb\tx\t99\nb\ty\t2\nc\ty\t5\nd\tz\t1\n');
    const flags =
      '--no-header --delimiter \\t --columns user=2,item=1 --columns rating=3 --missing 99 --ignore-items d';
    expect(await getJsonOutput(['inspect', file, ...flags.split(' ')])).toMatchObject({
      users: 2,
      items: 3,
      ratings: 3,
      max: 5,
    });
  });
});

test.each([
  [['recommend', 'absent.csv'], 'absent.csv'],
  [['recommend', RATINGS, '--method', 'popular', '--user', 'nobody'], 'nobody'],
  [['recommend', RATINGS, '--rank', 'many'], 'Give a number'],
  [['recommend', RATINGS, '--method', 'popular', '--penalized-share', '2'], '--penalized-share must be'],
  [['recommend', RATINGS, '--method', 'popular', '--rank', '5'], 'not of popular'],
  [['recommend', RATINGS, '--user', 'a', '--history', 'b'], 'cannot be used with'],
  [['inspect', RATINGS, '--columns', 'person=1'], 'ROLE=COLUMN'],
  [['inspect', '-', '-'], 'only once'],
  [['recomend'], 'unknown command'],
])('a mistake gets one clear message (%#)', async (args, message) => {
  expect(await getErrorMessage(args)).toContain(message);
});

test('a closed pipe ends it quietly', async () => {
  const child = spawnCommand(['recommend', RATINGS, '--method', 'popular', '--count', '200']);
  let stderr = '';
  child.stderr.on('data', (piece) => (stderr += piece));
  await once(child.stdout, 'data');
  child.stdout.destroy();
  expect(await once(child, 'close')).toEqual([0, null]);
  expect(stderr).not.toMatch(/error/i);
});

describe.skipIf(onWindows)('output to a file', { tags: ['slow'] }, () => {
  /** Appends to a file that has room for `room` more bytes. */
  async function withRoom(room, args) {
    const [limit, block] = [4_096_000, 512];
    const path = writeScratchFile('out', Buffer.alloc(limit - room));
    const script = `ulimit -f ${limit / block}; exec "$@" >> "$0"`;
    const result = await waitForExit(spawn('sh', ['-c', script, path, process.execPath, CLI, ...args]));
    return { ...result, written: readFileSync(path, 'utf8').slice(limit - room) };
  }
  const popular = [RATINGS, '--method', 'popular'];

  test.each([
    ['recommend', ...popular, '--json'],
    ['recommend', ...popular],
    ['similar', RATINGS, '--method', 'covariance', '--item', '5'],
    ['predict', RATINGS, '--pairs', RATINGS],
    ['inspect', RATINGS, '--json'],
    ['recommend', '--help'],
  ])('is whole, or fails if even its last byte is lost (%s, %#)', async (...args) => {
    const fullOutput = await getOutput(args);
    const size = Buffer.byteLength(fullOutput);
    expect(await withRoom(size, args)).toMatchObject({ status: 0, written: fullOutput });
    expect(await withRoom(size - 1, args)).toMatchObject({
      status: 1,
      stderr: expect.stringContaining('error: The results could not be written (EFBIG'),
    });
  });

  test.each([
    ['evaluate', ...popular],
    ['train', ...popular, '--json', '-o', join(scratchDirectory, 'cut.covarec')],
  ])('fails when it is cut short (%s)', async (...args) => {
    expect(await withRoom(10, args)).toMatchObject({ status: 1, stderr: expect.stringContaining('EFBIG') });
  });
});

describe('serving', () => {
  async function serve(args) {
    const child = spawnCommand(args);
    onTestFinished(() => void child.kill());
    const { value: line } = await child.stdout[Symbol.asyncIterator]().next();
    expect(String(line)).toContain('covarec is at');
    return { child, url: new URL(/http\S+/.exec(line)[0]) };
  }

  test('gives the isolated page, and nothing beside it', async () => {
    const { url } = await serve(['--port', '0']);
    const page = await fetch(url);
    expect(await page.text()).toMatch(/<!doctype html>/i);
    expect(page.headers.get('cross-origin-opener-policy')).toBe('same-origin');
    expect(page.headers.get('cross-origin-embedder-policy')).toBe('require-corp');
    expect((await fetch(`${url}..%2fcli.js`)).status).toBe(404);
    expect(await getErrorMessage(['serve', '--port', url.port])).toContain('EADDRINUSE');
  });

  test.skipIf(onWindows)('ends on Ctrl-C with the usual status', async () => {
    const { child } = await serve(['--port', '0']);
    child.kill('SIGINT');
    expect(await once(child, 'close')).toEqual([130, null]);
  });
});
