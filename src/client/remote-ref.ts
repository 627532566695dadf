import type { Connection } from './connection.ts';

let finalizer: FinalizationRegistry<Pick<RemoteRef, 'connection' | 'handle'>> | undefined;

/**
 * A reference to data in the worker. An object's methods all close over it, so its data is freed only when the
 * object and all of its methods are unreachable.
 */
export class RemoteRef {
  private readonly pendingCalls = new Set<Promise<unknown>>();

  constructor(
    readonly connection: Connection,
    readonly handle: number,
  ) {
    finalizer ??= new FinalizationRegistry(({ connection, handle }) => connection.dispose(handle));
    finalizer.register(this, { connection, handle }, this);
  }

  /** For a call that is sent only after an `await`: `dispose` waits for it, and so cannot overtake it. */
  retainUntil<T>(call: Promise<T>): Promise<T> {
    this.pendingCalls.add(call);
    return call.finally(() => this.pendingCalls.delete(call));
  }

  /** Idempotent, and safe after the worker has died. */
  async dispose(): Promise<void> {
    finalizer?.unregister(this);
    if (this.pendingCalls.size > 0) await Promise.allSettled(this.pendingCalls);
    await this.connection.call('dispose', [this.handle]).catch(() => {});
  }
}
