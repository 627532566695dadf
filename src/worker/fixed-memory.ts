/**
 * Hosts an engine on one thread and a non-shared memory. `memory.grow()` would detach every typed array that a
 * model or a running call holds, so this host grows by replacing the memory. Operations must be pure functions of
 * their arguments: a call that runs out of memory is retried in a larger one, and each model is reopened there on
 * first use, by replaying the request that created it.
 */
import { Executor } from '../runtime/executor.ts';
import { Heap, PAGE_BYTES } from '../runtime/heap.ts';
import type { Engine } from './engine.ts';
import { createErrorReply, type CallReply, type CallRequest } from './protocol.ts';
import { HandleStore } from './store.ts';

/** 16 MiB. */
const INITIAL_PAGES = 256;

/** Nothing here is canceled, so a job need not yield to the event loop. */
const nextTurn = async (): Promise<void> => {};

interface Invocation extends CallRequest {
  /** The invocation that created the model in `args[0]`. */
  model?: Invocation;
}

type Result = { handle?: number } | undefined;

/**
 * Returns a function that answers requests in order. The operations of `engine` take a model's handle as their first
 * argument, if at all, and return a new model as `{ handle }`.
 */
export function hostInFixedMemory(
  engine: Engine,
  kernels: WebAssembly.Module,
  initialPages = INITIAL_PAGES,
): (request: CallRequest) => Promise<CallReply> {
  /** By the client's handle, which is the `callId` that created the model and stays valid across memories. */
  const models = new Map<unknown, Invocation>();
  let pool: Executor;
  let store: HandleStore;
  /** The handles in `store` of the models that are open in the current memory. */
  let openHandles: Map<Invocation | undefined, number>;
  /** Calls run one at a time, so none is in progress when the memory is replaced. */
  let queue: Promise<unknown> = Promise.resolve();

  function replaceMemory(pageCount: number): void {
    pool = new Executor(kernels, new Heap(kernels, pageCount));
    store = new HandleStore();
    openHandles = new Map();
  }

  /** Closes `model` if the client has disposed of it. Models that derive from it keep its arrays alive. */
  function closeIfDisposed(model?: Invocation): void {
    if (models.has(model?.callId)) return;
    store.remove(openHandles.get(model)!);
    openHandles.delete(model);
  }

  async function invoke(invocation: Invocation): Promise<Result> {
    const { args, model } = invocation;
    if (model && !openHandles.has(model)) await invoke(model);
    const call = { pool, threads: 1, canceled: false, nextTurn };
    try {
      const resolvedArgs = typeof args[0] === 'number' ? args.with(0, openHandles.get(model)) : args;
      const result = (await engine({ ...invocation, args: resolvedArgs }, call, { store })) as Result;
      if (result?.handle) openHandles.set(invocation, result.handle);
      return result;
    } finally {
      closeIfDisposed(model);
    }
  }

  async function execute(request: CallRequest): Promise<Result> {
    const { callId, name, args } = request;
    const invocation = { ...request, model: models.get(args[0]) };
    if (name === 'dispose') {
      models.delete(args[0]);
      return void closeIfDisposed(invocation.model);
    }
    try {
      const result = await invoke(invocation);
      if (!result?.handle) return result;
      models.set(callId, invocation);
      return { ...result, handle: callId };
    } catch (error) {
      if (!pool.heap.requiredBytes) throw error;
      const pageCount = Math.ceil((2 * pool.heap.requiredBytes) / PAGE_BYTES);
      pool.heap.requiredBytes = 0;
      try {
        replaceMemory(pageCount);
      } catch {
        // The browser refused the larger memory. The current one and its models are intact.
        throw error;
      }
      return execute(request);
    }
  }

  replaceMemory(initialPages);
  return (request) =>
    (queue = queue.then(() => execute(request)).then((value) => ({ value }), createErrorReply));
}
