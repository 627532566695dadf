import type { Endpoint } from 'comlink';
import type { FileSource } from '../types/ratings.ts';
import type { FileLocation } from '../worker/sources.ts';

export type OnDeath = (cause: string) => void;

export interface SpawnedWorker {
  endpoint: Endpoint;
  /** In Node: sets whether the worker keeps the process alive. */
  keepAlive?(isReferenced: boolean): void;
  terminate(): void;
}

/** What differs between a browser and Node on the client's side. */
export interface Platform {
  /** The number of cores that can share one memory. */
  countCores(): number;
  spawn(onDeath: OnDeath, workerUrl?: string | URL): SpawnedWorker;
  /** Web Locks, where they exist: a killed worker fires no event, but its lock is released. */
  getLocks?(): LockManager | undefined;
  locateFile(source: FileSource): Promise<FileLocation>;
}

/** The last segment of a file's or a URL's path. */
export const getBaseName = (path: string): string => path.split(/[/\\]/).at(-1)!;

export const locateUrl = (url: URL): FileLocation => ({ name: getBaseName(url.pathname), url: url.href });

export const getBlobName = (blob: Blob): string => (blob as File).name ?? '';
