// @module-tag slow
import { spawn } from 'node:child_process';
import { lstatSync, readdirSync, readFileSync, statSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { csvParse } from 'd3-dsv';
import { describe, expect, test } from 'vitest';
import { loadModel, readPairs, readRatings, train } from '../../src/index.ts';
import { samplePaths } from '../support/data.ts';
import {
  CLI,
  getErrorMessage,
  waitForExit,
  getJsonOutput,
  getOutput,
  runCommand,
  scratchDirectory,
  writeScratchFile,
} from './support.ts';

const [RATINGS] = samplePaths;
const onWindows = process.platform === 'win32';

describe('train', () => {
  test('writes a file with no users, which serves visitors and similar items', async () => {
    const path = join(scratchDirectory, 'public.covarec');
    const { stdout, stderr } = await runCommand(['train', ...samplePaths, '--rank', '9', '-o', path]);
    const model = await loadModel(path);
    expect(model.info).toMatchObject({ users: 0, options: { rank: 9 } });
    expect([stdout, stderr]).toEqual(['', expect.stringContaining(`${model.info.items} of `)]);
    expect(await getJsonOutput(['recommend', '-', '--history', '5'], readFileSync(path))).toEqual(
      await model.recommendFor(['5']),
    );
    expect(await getJsonOutput(['similar', path, '--item', '5'])).toEqual(await model.similarItems('5'));

    expect(await getErrorMessage(['recommend', path])).toContain('--include-users');
    expect(await getErrorMessage(['recommend', path, '--history', '5', '--rank', '3'])).toContain('--rank');
    expect(await getErrorMessage(['recommend', path, RATINGS])).toContain('alone');
    expect(await getErrorMessage(['evaluate', path])).toContain('needs ratings');
  });

  test('with its users, a saved model prints what the ratings do', async () => {
    const path = join(scratchDirectory, 'private.covarec');
    const args = [...samplePaths, '--method', 'covariance'];
    await getOutput(['train', ...args, '--include-users', '-o', path]);
    expect(await getOutput(['recommend', path])).toBe(await getOutput(['recommend', ...args]));
  });

  test('refuses to write over an input, or into a missing folder', async () => {
    const copy = writeScratchFile('mine.csv', readFileSync(RATINGS));
    expect(await getErrorMessage(['train', copy, '-o', copy])).toContain('one of the inputs');
    expect(
      await getErrorMessage(['train', copy, '-o', join(scratchDirectory, 'absent/m.covarec')]),
    ).toContain('folder');
    expect(readFileSync(copy).equals(readFileSync(RATINGS))).toBe(true);
  });

  test.skipIf(onWindows)('a save that fails midway leaves the earlier file, and no draft', async () => {
    const path = writeScratchFile('earlier.covarec', 'earlier');
    const limited = [
      '-c',
      'ulimit -f 8; exec "$@"',
      'sh',
      process.execPath,
      CLI,
      'train',
      RATINGS,
      '--rank',
      '9',
      '-o',
      path,
    ];
    expect(await waitForExit(spawn('sh', limited))).toMatchObject({
      status: 1,
      stderr: expect.stringContaining('EFBIG'),
    });
    expect(readFileSync(path, 'utf8')).toBe('earlier');
    expect(readdirSync(scratchDirectory).filter((name) => name.startsWith('earlier'))).toHaveLength(1);
  });

  test.skipIf(onWindows).each(['SIGTERM', 'SIGINT', 'SIGHUP'])(
    '%s during a save leaves no draft',
    async (signal) => {
      const path = writeScratchFile(`${signal}.covarec`, 'earlier');
      const signalMidway = writeScratchFile(
        'signal.cjs',
        `const fs = require('fs'), { renameSync } = fs;
      fs.renameSync = (...args) => (fs.writeSync(1, 'sent'), process.kill(process.pid, '${signal}'), renameSync(...args));`,
      );
      const args = ['--require', signalMidway, CLI, 'train', RATINGS, '--method', 'popular', '-o', path];
      expect((await waitForExit(spawn(process.execPath, args))).stdout).toBe('sent');
      expect(readdirSync(scratchDirectory).filter((name) => name.startsWith(signal))).toEqual([
        `${signal}.covarec`,
      ]);
      expect((await loadModel(path)).info.method).toBe('popular');
    },
  );

  test.skipIf(onWindows)('writes through a link', async () => {
    const [target, link] = [writeScratchFile('target.covarec', ''), join(scratchDirectory, 'link.covarec')];
    symlinkSync(target, link);
    await getOutput(['train', RATINGS, '--method', 'popular', '-o', link]);
    expect(lstatSync(link).isSymbolicLink()).toBe(true);
    expect(statSync(target).size).toBeGreaterThan(0);
  });
});

describe('predict', () => {
  test('keeps the order of the pairs and marks baselines, from ratings and from a saved model', async () => {
    const pairs = [
      ['amber-otter', '7'],
      ['stranger', '7'],
      ['amber-otter', '2'],
    ].map(([user, item]) => ({ user, item }));
    const text = pairs.map(({ user, item }) => `${user},${item}`).join('\n');
    const { ratings } = await (await train(await readRatings(RATINGS), { method: 'rmf' })).predict(pairs);
    const printed = await getOutput(['predict', RATINGS, '--pairs', '-'], text);
    const rows = csvParse(printed);
    expect([...rows]).toMatchObject(pairs.map((pair, row) => ({ ...pair, baseline: String(row === 1) })));
    rows.forEach(({ rating }, row) => expect(Number(rating)).toBeCloseTo(ratings[row], 3));

    const path = join(scratchDirectory, 'stars.covarec');
    await getOutput(['train', RATINGS, '--method', 'rmf', '--include-users', '-o', path]);
    expect(await getOutput(['predict', path, '--pairs', writeScratchFile('pairs.csv', text)])).toBe(printed);
    expect(
      await getErrorMessage(['predict', RATINGS, '--method', 'popular', '--pairs', '-'], text),
    ).toContain('ensemble');
  });

  test.each([
    'user1,é\nuser2,007\n',
    '\ufeffuserId,movieId,rating\r\nuser1,é,4\r\n\r\nuser2,007,3\r\n',
    'Item;Customer ID\né;user1\n007;user2',
    'customer_id\tsku\n"user1"\té\nuser2\t007',
    'user1 é 3.5\nuser2 007 1',
    '[{"item": "é", "user": "user1"}, {"item": "007", "user": "user2"}]',
    '# to predict\nuser1::é\nuser2::007',
  ])('reads pairs from %j', async (text) => {
    expect(await readPairs(Buffer.from(text))).toEqual([
      { user: 'user1', item: 'é' },
      { user: 'user2', item: '007' },
    ]);
  });

  test.each([
    ['a,b\nc\n', 'no item in line 2'],
    ['a,"b\nc,d\ne,f\n', 'quote'],
    ['user,item\n', 'no pairs'],
    ['', 'empty'],
  ])('refuses %j', async (text, message) => {
    await expect(readPairs(Buffer.from(text))).rejects.toThrow(message);
  });
});

test("a shop's lists and --from are the library's", { tags: ['slow'] }, async () => {
  const orders = join(RATINGS, '../orders.csv');
  const model = await train(await readRatings(orders));
  const path = join(scratchDirectory, 'orders.covarec');
  await getOutput(['train', orders, '--include-users', '-o', path]);
  const history = [
    { item: 'COF-108', time: '2026-05-02' },
    { item: 'BTH-102', time: '2026-05-01', event: 'view' },
  ];
  const listed = async (...args) => JSON.parse(await getOutput(['recommend', ...args, '--json']));
  expect(await listed(path, '--visitor', JSON.stringify(history))).toEqual(await model.recommendFor(history));
  expect(await listed(path, '--bought-together', 'COF-108')).toEqual(await model.boughtTogether(['COF-108']));
  expect(await listed(path, '--trending')).toEqual(await model.trending());
  const { stdout, stderr } = await runCommand([
    'recommend',
    orders,
    '--from',
    path,
    '--history',
    'COF-108',
    '--json',
  ]);
  expect(stderr).toMatch(/Kept the earlier model's blend/);
  expect(JSON.parse(stdout)).toEqual(await model.recommendFor(['COF-108']));
  expect(await getErrorMessage(['recommend', path, '--trending', '--user', 'C2631'])).toMatch(
    /cannot be used with/,
  );
});
