import {
  accessSync,
  constants,
  existsSync,
  fstatSync,
  realpathSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { basename, dirname, join, sep } from 'node:path';
import { exitOnSignal } from './terminal.ts';

/** Follows a symbolic link, so that its target is replaced and not the link. */
const resolveTarget = (path: string): string => (existsSync(path) ? realpathSync(path) : path);

function isStandardInput(path: string): boolean {
  const [input, file] = [fstatSync(0), statSync(path, { throwIfNoEntry: false })];
  return input.dev === file?.dev && input.ino === file.ino;
}

/** Refuses, before any long work, a path that cannot be written or that holds one of the inputs. */
export function checkOutput(path: string, inputs: string[]): void {
  const earlier = statSync(path, { throwIfNoEntry: false });
  if (path === '-' || (earlier && !earlier.isFile()))
    throw new Error(`${path} is not a file. Name a file to write.`);
  const target = resolveTarget(path);
  if (earlier && inputs.map(resolveTarget).includes(target))
    throw new Error(`${path} is one of the inputs. Name another file to write.`);
  try {
    accessSync(dirname(target), constants.W_OK);
  } catch {
    throw new Error(`The folder of ${path} is missing or cannot be written to.`);
  }
}

/**
 * As `checkOutput`, for files of ratings. They must differ, and must not be part of an input directory or be the
 * standard input, since those would be read as ratings too.
 */
export function checkDataOutputs(paths: string[], inputs: string[]): void {
  const targets = paths.map((path) => {
    checkOutput(path, inputs);
    const target = existsSync(path) ? realpathSync(path) : join(realpathSync(dirname(path)), basename(path));
    const directory = inputs.find((input) => target.startsWith(join(resolveTarget(input), sep)));
    if (directory)
      throw new Error(`${path} is inside the input directory ${directory}. Name a file outside it.`);
    if (inputs.includes('-') && isStandardInput(path))
      throw new Error(`${path} is one of the inputs. Name another file to write.`);
    return target;
  });
  if (new Set(targets).size < targets.length)
    throw new Error(`${paths.join(' and ')} are the same file. Name different files to write.`);
}

/** Replaces the file whole or not at all. Synchronous, so that a signal is handled only once the temporary file is gone. */
export function writeAtomically(path: string, bytes: Uint8Array): void {
  const target = resolveTarget(path);
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP'] as const) exitOnSignal(signal);
  const temporary = `${target}.${process.pid}.tmp`;
  try {
    writeFileSync(temporary, bytes, { flush: true, mode: statSync(target, { throwIfNoEntry: false })?.mode });
    renameSync(temporary, target);
  } catch (cause) {
    rmSync(temporary, { force: true });
    throw new Error(`${path} could not be written, and is as it was (${(cause as Error).message}).`, {
      cause,
    });
  }
}
