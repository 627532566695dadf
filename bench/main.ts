// Times covarec and its peers in turn. docs/speed.md explains the method.
import { Command, InvalidArgumentError, Option } from 'commander';
import { execSync, fork } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, writeFileSync } from 'node:fs';
import { availableParallelism, cpus } from 'node:os';
import { join } from 'node:path';
import { ROOT } from './cache.ts';
import { REAL_LOGS } from './data/logs.ts';
import { SIZES } from './data/sets.ts';
import { writeDocs } from './docs.ts';
import { describe } from './format.ts';
import { HOSTS } from './hosts/index.ts';
import type { Message, Step } from './measure.ts';
import { peerVersions } from './peers/process.ts';
import { type Line, type Recorded, verdict } from './result.ts';
import { EXTRA_ROWS, ROWS, TARGET_ROWS } from './rows/index.ts';

function listOf(flag: string, help: string, known: string[]): Option {
  return new Option(`${flag} <names>`, `${help}: ${known.join(', ')}`).argParser((text) => {
    const unknown = text.split(',').find((name) => !known.includes(name));
    if (unknown !== undefined) throw new InvalidArgumentError(`Choose from ${known.join(', ')}.`);
    return text.split(',');
  });
}

const extras = Object.keys(EXTRA_ROWS).join(', ');
const flags = new Command('npm run bench --')
  .addOption(listOf('--rows', `what to measure (default: all but ${extras})`, Object.keys(ROWS)))
  .addOption(listOf('--sizes', "on which data (default: each row's own)", [...SIZES, ...REAL_LOGS]))
  .addOption(listOf('--hosts', "where the library runs (default: each row's own)", Object.keys(HOSTS)))
  .option('--limit <seconds>', 'give up on a row at one size after this long', Number, 600)
  .option('--no-build', 'measure what is already built')
  .option('--cached-peers', "recall the peers' last times, to try a change quickly")
  .addOption(new Option('--write', 'put the results into docs/speed.md').conflicts('cachedPeers'))
  .parse()
  .opts<{
    rows?: string[];
    sizes?: string[];
    hosts?: string[];
    limit: number;
    build: boolean;
    cachedPeers?: true;
    write?: true;
  }>();

const rows = flags.rows ?? Object.keys(TARGET_ROWS);
const peersSince = flags.cachedPeers ? 0 : Date.now();
const versions: Record<string, string> = { Node: process.versions.node, ...peerVersions() };
const results: Recorded[] = [];
const lines: Line[] = [];
const failures: string[] = [];

function record({ row, size }: Step, message: Message): void {
  const shown = ROWS[row].sizes.includes(size);
  if ('versions' in message) Object.assign(versions, message.versions);
  else if (!('cells' in message)) {
    results.push({ row, size, table: shown ? ROWS[row].table : undefined, ...message });
    console.log(describe(results.at(-1)!));
  } else if (shown) lines.push(message);
}

/** In a process of its own, so that a crash, a hang or a full memory costs no other step. */
async function runStep(step: Step): Promise<void> {
  const start = performance.now();
  // It leads a group, so that its peers and commands end with it.
  const child = fork(join(import.meta.dirname, 'measure.ts'), [JSON.stringify(step)], { detached: true });
  const stop = (): true => process.kill(-child.pid!, 'SIGKILL');
  const timer = setTimeout(stop, 1000 * flags.limit);
  child.on('message', (message: Message) => record(step, message));
  process.on('exit', stop);
  const [status] = await once(child, 'close');
  process.off('exit', stop);
  clearTimeout(timer);
  const name = `${step.row} [${step.size}]`;
  if (status !== 0) failures.push(name);
  const seconds = ((performance.now() - start) / 1000).toFixed(0);
  console.log(`  ${name} ${status === 0 ? 'took' : 'FAILED after'} ${seconds} s`);
}

function describeMachine(): string {
  const software = Object.entries(versions).map(([name, version]) => `${name} ${version}`);
  return `Measured on ${availableParallelism()} cores (${cpus()[0].model.trim()}), with ${software.join(', ')}.`;
}

async function keepResults(): Promise<void> {
  const machine = describeMachine();
  mkdirSync(join(ROOT, '.cache'), { recursive: true });
  writeFileSync(join(ROOT, '.cache/bench-last-run.json'), JSON.stringify({ machine, results }, null, 1));
  const partial = Boolean(flags.rows ?? flags.sizes ?? flags.hosts);
  if (flags.write) await writeDocs(machine, results, lines, partial);
}

for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => process.exit(1));

if (flags.build) {
  const script = rows.some((row) => ROWS[row].built) ? 'build' : 'build:engine';
  execSync(`npm run ${script}`, { cwd: ROOT, stdio: ['ignore', 'ignore', 'inherit'] });
}

for (const row of rows)
  for (const size of flags.sizes ?? ROWS[row].sizes) {
    await runStep({ row, size, hosts: flags.hosts ?? ROWS[row].hosts ?? ['node', 'chromium'], peersSince });
    await keepResults();
  }

const judged = (name: string): Recorded[] => results.filter((result) => verdict(result) === name);
console.log(
  `\n${judged('goal').length} goals met, ${judged('must').length} more musts met, ${judged('MISSED').length} missed. ${describeMachine()}`,
);
for (const result of judged('MISSED')) console.log(describe(result));
if (failures.length > 0) {
  console.error(`FAILED: ${failures.join(', ')}`);
  process.exitCode = 1;
}
