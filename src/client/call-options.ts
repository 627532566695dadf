import { CovarecError, quoteText } from '../errors.ts';
import type { CallOptions } from '../types/common.ts';
import type { Operations } from '../worker/builds/full.ts';
import type { OperationResult } from './connection.ts';
import type { RemoteRef } from './remote-ref.ts';

export function checkThreads(threads: number | undefined): void {
  if (threads === undefined || (Number.isInteger(threads) && threads >= 1)) return;
  throw new CovarecError(
    'BAD_OPTION',
    `threads must be a whole number of at least 1, not ${String(threads)}.`,
  );
}

/** Splits `options` into those for the worker, which validates them, and the `CallOptions` and named callbacks. */
export function splitCallOptions<Options extends object, Callback extends keyof Options & string = never>(
  options: (Options & CallOptions) | undefined,
  ...callbackNames: Callback[]
): [Omit<Options, keyof CallOptions | Callback>, CallOptions & Pick<Options, Callback>] {
  if (options !== undefined && (typeof options !== 'object' || Array.isArray(options)))
    throw new CovarecError('BAD_OPTION', 'Options must be an object, such as { count: 5 }.');
  const { signal, threads, ...workerOptions } = (options ?? {}) as CallOptions & Record<string, unknown>;
  checkThreads(threads);
  if (signal !== undefined && typeof signal?.addEventListener !== 'function')
    throw new CovarecError('BAD_OPTION', 'signal must be an AbortSignal.');
  const controls: Record<string, unknown> = { signal, threads };
  for (const name of ['onProgress', ...callbackNames]) {
    const callback = (controls[name] = (options as Record<string, unknown> | undefined)?.[name]);
    if (callback !== undefined && typeof callback !== 'function')
      throw new CovarecError('BAD_OPTION', `${name} must be a function.`);
    delete workerOptions[name];
  }
  return [workerOptions, controls] as never;
}

/** Validates the options of a function that takes only `CallOptions`. */
export function parseCallOptions(functionName: string, options: CallOptions | undefined): CallOptions {
  const [rest, controls] = splitCallOptions(options);
  const [unknownName] = Object.entries(rest).find(([, value]) => value !== undefined) ?? [];
  if (unknownName === undefined) return controls;
  const message = `${functionName} has no option ${quoteText(unknownName)}. It takes signal, onProgress and threads.`;
  throw new CovarecError('BAD_OPTION', message);
}

/** Calls an operation whose arguments are the handle of `ref`, then `args`, then options. */
export async function callOnHandle<Name extends keyof Operations>(
  ref: RemoteRef,
  name: Name,
  args: unknown[],
  options?: object & CallOptions,
): Promise<OperationResult<Name>> {
  const [workerOptions, controls] = splitCallOptions(options);
  return ref.connection.call(name, [ref.handle, ...args, workerOptions] as never, controls);
}
