import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { text } from 'node:stream/consumers';
import { afterAll, expect } from 'vitest';

/** These tests run the built command: `npm run build` comes first. */
export const CLI = resolve(import.meta.dirname, '../../dist/cli.js');

export const scratchDirectory = mkdtempSync(join(tmpdir(), 'covarec-cli-'));
afterAll(() => rmSync(scratchDirectory, { recursive: true }));

export function writeScratchFile(name, content) {
  writeFileSync(join(scratchDirectory, name), content);
  return join(scratchDirectory, name);
}

export const spawnCommand = (args) => spawn(process.execPath, [CLI, ...args]);

export async function waitForExit(child, input = '') {
  child.stdin.end(input);
  const [stdout, stderr, [status]] = await Promise.all([
    text(child.stdout),
    text(child.stderr),
    once(child, 'close'),
  ]);
  return { stdout, stderr, status };
}

export const runCommand = (args, input) => waitForExit(spawnCommand(args), input);

/** The output of a run that succeeds. */
export async function getOutput(args, input) {
  const { stdout, stderr, status } = await runCommand(args, input);
  expect(status, stderr).toBe(0);
  return stdout;
}

export const getJsonOutput = async (args, input) => JSON.parse(await getOutput([...args, '--json'], input));

/** The one message of a run that fails. */
export async function getErrorMessage(args, input) {
  const { stdout, stderr, status } = await runCommand(args, input);
  expect({ status, stdout }).toEqual({ status: 1, stdout: '' });
  expect(stderr).not.toMatch(/^\s+at /m);
  const messages = stderr.split('\n').filter((line) => line.startsWith('error: '));
  expect(messages).toHaveLength(1);
  return messages[0];
}
