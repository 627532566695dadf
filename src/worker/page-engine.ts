/** Starts the page's worker. The page sends its first kernels; the other kernels and the tasks load on demand. */
import type { Endpoint } from 'comlink';
import kernelsUrl from '../../build/kernels.wasm?url';
import { browserHost } from './browser-host.ts';
import { pageBuild } from './builds/page.ts';
import { createEngine } from './engine.ts';
import { once } from './once.ts';
import { exposeEngine } from './shared-memory.ts';

const loadTasks = once(async () => (await import('../io/ingest/tasks.ts')).tasks);

/** Threads join once this resolves. It also loads the parallel reader, so that no read has to wait for that. */
async function fetchAllKernels(): Promise<WebAssembly.Module> {
  const [response] = await Promise.all([fetch(kernelsUrl), import('../io/ingest/parallel-scan.ts')]);
  if (!response.ok)
    throw new Error(`The kernels could not be fetched: the server answered ${response.status}.`);
  return WebAssembly.compile(await response.arrayBuffer());
}

export function startEngine(kernelBytes: Uint8Array<ArrayBuffer>): void {
  const options = { host: browserHost, kernelBytes, loadTasks, fetchAllKernels };
  exposeEngine(self as unknown as Endpoint, { engine: createEngine(pageBuild), ...options });
}
