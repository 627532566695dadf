import { expect, test } from 'vitest';
import { runCommand, writeScratchFile } from './support.ts';

test('a truncated --catalog hides no product, and the note goes to standard error', async () => {
  const lines = Array.from({ length: 120 }, (_, line) => `u${line % 7},P${line % 40}`);
  const log = writeScratchFile('log.csv', ['user,sku', ...lines].join('\n'));
  const feed = writeScratchFile('feed.csv', 'sku,price\nP1,3\nP2,4');
  const flags = ['--method', 'popular', '--history', 'P1', '--count', '50', '--catalog', feed];
  const { stdout, stderr } = await runCommand(['recommend', log, ...flags]);
  expect(stderr).toMatch(/lacks 38 of the 40 items.*partial/);
  expect(stdout.match(/P\d+/g)).toHaveLength(39);
});
