import { CovarecError, quoteText } from '../errors.ts';
import { locateUrl, getBlobName, type Platform } from './platform.ts';

/** What the browser builds share. They differ only in the source of the worker's script. */
export const browserPlatform: Omit<Platform, 'spawn'> = {
  // WebKit can be cross-origin isolated and still share no memory.
  countCores: () =>
    globalThis.crossOriginIsolated && 'SharedArrayBuffer' in globalThis ? navigator.hardwareConcurrency : 1,

  getLocks: () => navigator.locks,

  async locateFile(source) {
    if (source instanceof Blob) return { name: getBlobName(source), blob: source };
    if (source instanceof Uint8Array) return { name: '', bytes: source };
    try {
      return locateUrl(new URL(source, globalThis.document?.baseURI ?? globalThis.location?.href));
    } catch {
      throw new CovarecError('FETCH_FAILED', `${quoteText(source)} is not a URL.`);
    }
  },
};

/** `defaultCause` is reported if the build's own worker fails without a message. */
export function createSpawner(
  createWorker: (...args: Parameters<Platform['spawn']>) => Worker,
  defaultCause: string,
): Platform['spawn'] {
  return (onDeath, workerUrl) => {
    const worker = createWorker(onDeath, workerUrl);
    worker.addEventListener('error', (event) => {
      event.preventDefault();
      const fetchCause = `its script could not be fetched from ${workerUrl}; check that this is a copy of the package's file, on the page's own origin`;
      onDeath(event.message ?? (workerUrl ? fetchCause : defaultCause));
    });
    return { endpoint: worker, terminate: () => worker.terminate() };
  };
}

/** Starts `script` from a Blob URL, the only source that every bundler and origin accepts. */
export function createScriptSpawner(script: string): Platform['spawn'] {
  let scriptUrl: string | undefined;
  const getBlobUrl = (): string =>
    (scriptUrl ??= URL.createObjectURL(new Blob([script], { type: 'text/javascript' })));
  return createSpawner(
    (_, workerUrl) => new Worker(workerUrl ?? getBlobUrl(), { name: 'covarec' }),
    "it could not start; if the page's security policy forbids blob: workers, name a workerUrl",
  );
}
