/** Hosts an engine on a shared memory. One script serves both as the leader and as each pool thread. */
import { expose, transfer, wrap, type Endpoint } from 'comlink';
import type { TaskRunner } from '../runtime/executor.ts';
import type { CallState } from '../runtime/job.ts';
import { joinPool, Pool, type ThreadInit } from '../runtime/pool.ts';
import type { Host } from './context.ts';
import type { Engine } from './engine.ts';
import { once } from './once.ts';
import { createErrorReply, type CallUpdate, type WorkerApi } from './protocol.ts';
import { HandleStore } from './store.ts';

interface WorkerOptions {
  engine: Engine;
  host: Host;
  kernelBytes: Uint8Array<ArrayBuffer>;
  /** Resolves to the functions that a pool thread runs on request, by name. */
  loadTasks(): Promise<Record<string, (...args: never[]) => unknown>>;
  /** Set if `kernelBytes` has only some kernels. Called before threads join, or when another kernel is needed. */
  fetchAllKernels?(): Promise<WebAssembly.Module>;
}

const THREAD_START_TIMEOUT_MS = 2000;

/** Adds the thread behind `port`. If it has not joined by the timeout, a whole task sequence goes to `runLocally`. */
function connectThread(pool: Pool, port: MessagePort, runLocally: TaskRunner): void {
  const { init, runTask } = pool.addThread(wrap<TaskRunner>(port));
  const joined = new Promise<TaskRunner>((resolve) =>
    port.addEventListener('message', () => resolve(runTask), { once: true }),
  );
  const waitForTimeout = once(
    () => new Promise<TaskRunner>((resolve) => setTimeout(resolve, THREAD_START_TIMEOUT_MS, runLocally)),
  );
  // A browser queues a port's messages until `start`, which Comlink calls only with the first request.
  port.start();
  pool.taskRunnerFactories.push(() => {
    const selectRunner = once(() => Promise.race([joined, waitForTimeout()]));
    return async (...task) => (await selectRunner())(...task);
  });
  try {
    port.postMessage(init);
  } catch {
    // The browser refuses to share the memory, so this thread never joins.
  }
}

async function runPoolThread(port: MessagePort, host: Host, runTask: TaskRunner): Promise<void> {
  const { data } = await new Promise<MessageEvent<ThreadInit>>((resolve) => (port.onmessage = resolve));
  const runLoop = joinPool(data);
  // The loop blocks the thread, so a reply gets one turn of the event loop to be sent first.
  const resumeLoop = (answeredCount: number): void => void host.nextTurn().then(() => runLoop(answeredCount));
  expose(runTask, {
    addEventListener: port.addEventListener.bind(port),
    postMessage(reply) {
      port.postMessage(reply);
      resumeLoop(1);
    },
  } as Endpoint);
  port.postMessage('joined');
  resumeLoop(0);
}

export function exposeEngine(endpoint: Endpoint, options: WorkerOptions): void {
  const { engine, host, kernelBytes, loadTasks, fetchAllKernels } = options;
  const store = new HandleStore();
  const activeCalls = new Map<number, Omit<CallState, 'engine'>>();
  const runLocally: TaskRunner = async (name, ...args) => (await loadTasks())[name](...(args as never[]));
  let pool: Pool;
  let loadKernels: CallState['loadKernels'];

  const api: WorkerApi = {
    start(ports) {
      pool = new Pool(new WebAssembly.Module(kernelBytes));
      const connectThreads = (): void => ports.forEach((port) => connectThread(pool, port, runLocally));
      if (!fetchAllKernels) return connectThreads();
      loadKernels = once(async () => {
        pool.replaceModule(await fetchAllKernels());
        connectThreads();
      });
      // No call awaits this. If it fails, the first call that needs a kernel retries and reports the error.
      if (ports.length > 0) loadKernels().catch(() => {});
    },

    joinPool: (port) => runPoolThread(port, host, runLocally),

    async call(request) {
      const { callId, threads = Infinity, reportsProgress } = request;
      const postUpdate = (update: Omit<CallUpdate, 'callId'>): void =>
        endpoint.postMessage({ callId, ...update });
      const onProgress: CallState['onProgress'] = reportsProgress
        ? (progress) => postUpdate({ progress })
        : undefined;
      const call = { pool, threads, canceled: false, nextTurn: host.nextTurn, loadKernels, onProgress };
      const transferables: ArrayBuffer[] = [];
      activeCalls.set(callId, call);
      try {
        const value = await engine(request, call, {
          store,
          host,
          getStatus: () => ({
            threads: pool.runningThreadCount,
            tasks: pool.completedTaskCount,
            memoryBytes: pool.heap.size,
            usedBytes: pool.heap.used,
            handles: store.entries.size,
          }),
          emit: (partial) => postUpdate({ partial }),
          transfer: (...arrays) => transferables.push(...arrays.map(({ buffer }) => buffer as ArrayBuffer)),
        });
        onProgress?.({ stage: 'Done', fraction: 1 });
        return transfer({ value }, transferables);
      } catch (error) {
        return createErrorReply(error);
      } finally {
        activeCalls.delete(callId);
      }
    },

    cancel(callId) {
      const call = activeCalls.get(callId);
      if (call) call.canceled = true;
    },
  };
  expose(api, endpoint);
}
