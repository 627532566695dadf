import type { Job } from '../runtime/job.ts';
import { Scope } from '../runtime/scope.ts';
import type { EngineStatus } from '../types/common.ts';
import { RefCounted, type Handle, type HandleStore } from './store.ts';

/** What differs between a browser's worker and Node's. */
export interface Host {
  /** Resolves after one turn of the event loop. */
  nextTurn(): Promise<void>;
  /** These two exist only in Node. */
  openPath?(path: string): Promise<{ size?: number; chunks: AsyncIterable<Uint8Array> }>;
  listDirectory?(path: string): Promise<{ name: string; path: string }[] | undefined>;
}

/** What the worker provides for one call. A fixed-memory worker provides only `store`. */
export interface CallEnvironment {
  store: HandleStore;
  host?: Host;
  getStatus?(): EngineStatus;
  /** Sends the client a partial result. */
  emit?(partial: unknown): void;
  /** Marks arrays of the result to be transferred to the client instead of copied. */
  transfer?(...arrays: ArrayBufferView[]): void;
}

/** The first argument of an operation. It is valid until the call ends. */
export class Context {
  constructor(
    readonly job: Job,
    readonly environment: CallEnvironment,
    /** By handle. The engine releases these when the call ends. */
    private readonly retained: Map<unknown, RefCounted>,
  ) {}

  /** The value of `handle`. It stays valid until the call ends, even if the client disposes of it meanwhile. */
  resolveHandle<T>(handle: Handle<T>): T {
    return this.retainEntry(handle).value as T;
  }

  /**
   * Moves the job's arrays in `data` to a scope that outlives the call, and returns a handle of what `open` builds in
   * that scope. `parent` is the handle of a value whose arrays it shares.
   */
  createHandle<T>(data: unknown, open: (scope: Scope) => T, parent?: number): Handle<T> {
    const scope = new Scope(this.job.heap, this.job.engine);
    const value = open(scope);
    this.job.transferOwnership(data, scope);
    return this.environment.store.add(new RefCounted(value, scope, this.retained.get(parent)));
  }

  private retainEntry(handle: number): RefCounted {
    if (!this.retained.has(handle)) this.retained.set(handle, this.environment.store.get(handle).retain());
    return this.retained.get(handle)!;
  }
}

export type Operation = (context: Context, ...args: never[]) => unknown;
