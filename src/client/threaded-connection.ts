import { transfer, wrap, type Remote } from 'comlink';
import { createCanceledError } from '../errors.ts';
import type { EngineOptions } from '../types/common.ts';
import type { CallReply, CallRequest, CallUpdate, WorkerApi } from '../worker/protocol.ts';
import { Connection, type CallControls } from './connection.ts';
import type { OnDeath, Platform, SpawnedWorker } from './platform.ts';

const DEFAULT_MAX_THREADS = 8;
const EDGE_RUNTIME_SUGGESTION =
  "Edge runtimes such as Cloudflare's have none. Run it in Node or in the visitor's browser, or store the lists of recommendAll and similarItemsAll ahead of time and look them up.";

/**
 * The client starts each thread and links it by a port, because Firefox sometimes stalls on nested workers. A thread
 * that cannot start is skipped. One that dies after joining may leave a block unfinished, so that calls `onDeath`.
 */
function spawnThread(
  { spawn }: Pick<Platform, 'spawn'>,
  onDeath: OnDeath,
  workerUrl?: string | URL,
): (SpawnedWorker & { port: MessagePort })[] {
  let hasJoined = false;
  try {
    const thread = spawn((cause) => hasJoined && onDeath(cause), workerUrl);
    const { port1, port2 } = new MessageChannel();
    wrap<WorkerApi>(thread.endpoint)
      .joinPool(transfer(port1, [port1]))
      .then(() => (hasJoined = true), thread.terminate);
    return [{ ...thread, port: port2 }];
  } catch {
    return [];
  }
}

/** The library's connection, over Comlink. It adds a thread pool, cancellation, progress and partial results, and detection of a killed worker. */
export class ThreadedConnection extends Connection {
  private readonly api: Remote<WorkerApi>;
  /** By call id. `abort` rejects a call and cancels its work. */
  private readonly pendingCalls = new Map<number, CallControls & { abort(error: unknown): void }>();

  constructor(platform: Platform, { workerUrl, threads = DEFAULT_MAX_THREADS }: EngineOptions = {}) {
    super(platform.spawn, workerUrl, EDGE_RUNTIME_SUGGESTION);
    const { endpoint } = this.workers[0];
    const length = Math.min(threads, platform.countCores()) - 1;
    const poolThreads = Array.from({ length }).flatMap(() => spawnThread(platform, this.onDeath, workerUrl));
    const ports = poolThreads.map(({ port }) => port);
    this.workers.push(...poolThreads);
    this.api = wrap<WorkerApi>(endpoint);
    this.api.start(transfer(ports, ports)).catch((error: Error) => this.onDeath(error.message));
    endpoint.addEventListener('message', (event) =>
      this.dispatchUpdate((event as MessageEvent<CallUpdate>).data),
    );
    for (const worker of this.workers) worker.keepAlive?.(false);
    const locks = platform.getLocks?.();
    // A sandboxed frame refuses locks. Its worker's error events are still seen.
    if (locks) this.watchLock(locks).catch(() => {});
  }

  protected send(request: CallRequest): Promise<CallReply> {
    return this.api.call(request);
  }

  protected override execute(request: CallRequest, controls: CallControls = {}): Promise<unknown> {
    const [{ callId }, { signal, threads, onProgress }] = [request, controls];
    return new Promise((resolve, reject) => {
      if (signal?.aborted) throw createCanceledError();
      const onAbort = (): void => abort(createCanceledError());
      /** Returns whether the call was still pending. */
      const settle = (): boolean => {
        signal?.removeEventListener('abort', onAbort);
        const wasPending = this.pendingCalls.delete(callId);
        this.workers[0].keepAlive?.(this.pendingCalls.size > 0);
        return wasPending;
      };
      const abort = (error: unknown): void => {
        if (settle() && !this.lost) void this.api.cancel(callId);
        reject(error);
      };
      this.pendingCalls.set(callId, { ...controls, abort });
      this.workers[0].keepAlive?.(true);
      signal?.addEventListener('abort', onAbort);
      super.execute({ ...request, threads, reportsProgress: Boolean(onProgress) }).then(
        // If the operation finished before it saw the cancellation, nothing will reference its result.
        (value) => (settle() ? resolve(value) : this.dispose((value as { handle?: number })?.handle)),
        (error) => (settle(), reject(error)),
      );
    });
  }

  private dispatchUpdate({ callId, progress, partial }: CallUpdate): void {
    const call = this.pendingCalls.get(callId);
    try {
      if (progress) call?.onProgress?.(progress);
      else call?.onPartial?.(partial);
    } catch (error) {
      call?.abort(error);
    }
  }

  /** The worker holds the lock for its lifetime, so acquiring it means that the worker has ended. */
  private async watchLock(locks: LockManager): Promise<void> {
    const name = `covarec-${crypto.randomUUID()}`;
    await this.call('holdLock', [name]);
    await locks.request(name, () => this.onDeath('the browser ended it'));
  }
}
