/** The page is served from one origin, so its worker and the kernels are plain files, not inlined. */
import kernelsUrl from '../../build/opening.wasm?url';
import { browserPlatform, createSpawner } from './browser.ts';
import type { OnDeath, Platform } from './platform.ts';

let kernels: Promise<ArrayBuffer> | undefined;

/** Fetched on the main thread, where the document's preload applies. A worker would request it again. */
async function fetchKernels(): Promise<ArrayBuffer> {
  const response = await fetch(kernelsUrl);
  if (!response.ok) throw new Error(`the server answered ${response.status}`);
  return response.arrayBuffer();
}

function createWorker(onDeath: OnDeath): Worker {
  const worker = new Worker(new URL('../worker/main.page.ts', import.meta.url), {
    type: 'module',
    name: 'covarec',
  });
  (kernels ??= fetchKernels()).then(
    (bytes) => worker.postMessage(bytes),
    ({ message }: Error) => {
      kernels = undefined;
      onDeath(`its kernels could not be fetched: ${message}`);
    },
  );
  return worker;
}

export const platform: Platform = {
  ...browserPlatform,
  spawn: createSpawner(createWorker, 'its script could not be fetched'),
};
