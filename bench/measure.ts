// Measures one row at one size, and sends each result to main.ts.
import { readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { CACHE } from './cache.ts';
import { closeBrowser } from './hosts/browser.ts';
import { HOSTS } from './hosts/index.ts';
import { attempt, type Line, type Result } from './result.ts';
import { ROWS } from './rows/index.ts';

export interface Step {
  row: string;
  size: string;
  hosts: string[];
  /** A peer's figure from this moment on is recalled, not measured again. */
  peersSince: number;
}

export type Message = Result | Line | { versions: Record<string, string> };

const { row, size, hosts, peersSince }: Step = JSON.parse(process.argv[2]);

const send = (message: Message): Promise<unknown> => new Promise((sent) => process.send!(message, sent));

async function peer<T>(name: string, measure: () => T | Promise<T>): Promise<T> {
  const path = join(CACHE, `${size}.${name}.peer.json`);
  const measuredAt = statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? -1;
  if (measuredAt < peersSince) writeFileSync(path, JSON.stringify(await measure()));
  return JSON.parse(readFileSync(path, 'utf8'));
}

await attempt(`${row} [${size}]`, async () => {
  for await (const result of ROWS[row].measure({ size, hosts: hosts.map((name) => HOSTS[name]), peer }))
    await send(result);
});
const Chromium = await closeBrowser();
if (Chromium) await send({ versions: { Chromium } });
