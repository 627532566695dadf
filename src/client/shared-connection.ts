import { platform } from '#platform';
import { CovarecError } from '../errors.ts';
import type { EngineOptions, EngineStatus } from '../types/common.ts';
import { checkThreads } from './call-options.ts';
import type { Connection } from './connection.ts';
import { ThreadedConnection } from './threaded-connection.ts';

let connection: Connection | undefined;
let engineOptions: EngineOptions = {};

/** The shared worker. It starts on first use, and again if it has died. */
export function getConnection(): Connection {
  if (!connection || connection.lost) connection = new ThreadedConnection(platform, engineOptions);
  return connection;
}

/**
 * Sets how the worker is started. Call it before any other function.
 * @param options The worker's URL and the maximum number of threads.
 */
export function configure(options: EngineOptions): void {
  const { workerUrl, threads, ...rest } = options;
  const [unknownName] = Object.keys(rest);
  if (unknownName)
    throw new CovarecError('BAD_OPTION', `configure takes workerUrl and threads, not ${unknownName}.`);
  if (connection && !connection.lost)
    throw new CovarecError('BAD_OPTION', 'The worker has already started. Call configure first.');
  checkThreads(threads);
  engineOptions = { workerUrl, threads };
}

/** Returns the worker's thread count and memory use. Starts the worker if necessary. */
export async function engineStatus(): Promise<EngineStatus> {
  return getConnection().call('engineStatus', []);
}
