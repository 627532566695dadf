import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { ROOT } from '../cache.ts';

const REPORT_PEAK = `import { writeSync } from 'node:fs';
import { isMainThread } from 'node:worker_threads';
if (isMainThread) process.on('exit', () => writeSync(3, String(process.resourceUsage().maxRSS)));`;

/** Runs the built command with its results thrown away, and returns its peak resident memory in MB. */
export function runCommand(args: string[]): number {
  const hook = `data:text/javascript,${encodeURIComponent(REPORT_PEAK)}`;
  const { status, output } = spawnSync(
    process.execPath,
    ['--import', hook, join(ROOT, 'dist/cli.js'), ...args],
    {
      stdio: ['ignore', 'ignore', 'pipe', 'pipe'],
      encoding: 'utf8',
    },
  );
  if (status !== 0) throw new Error(`covarec ${args[0]} failed: ${output[2]}`);
  return (Number(output[3]) * 1024) / 1e6;
}
