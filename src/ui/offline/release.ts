/** What the build, the page and its service worker agree on. */

/** One build of the page. */
export interface Release {
  /** A hash of all its files. */
  id: string;
  /** Each file but index.html, by its relative path, with its integrity hash. */
  files: Record<string, string>;
}

export const SERVICE_WORKER = 'service-worker.js';
/** The name of the `<meta>` in index.html that holds the release's id. */
export const RELEASE_META = 'covarec-release';
/** How the paths of the engine's scripts start. */
export const WORKER_FILES = 'assets/worker-';

/** Names a release's cache, and the lock that its open tabs share. One origin may hold the page in several folders. */
export const cacheName = (folder: string, id: string): string => `covarec ${folder} ${id}`;
