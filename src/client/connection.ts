import { CovarecError } from '../errors.ts';
import type { CallOptions } from '../types/common.ts';
import type { Operations } from '../worker/builds/full.ts';
import type { CallReply, CallRequest } from '../worker/protocol.ts';
import type { OnDeath, Platform, SpawnedWorker } from './platform.ts';

type OperationArguments<Name extends keyof Operations> =
  Parameters<Operations[Name]> extends [unknown, ...infer Rest] ? Rest : [];
export type OperationResult<Name extends keyof Operations> = Awaited<ReturnType<Operations[Name]>>;

export interface CallControls extends CallOptions {
  onPartial?(partial: unknown): void;
}

/** A worker and its lifetime. A subclass provides the transport. */
export abstract class Connection {
  /** Set once the worker has died. */
  lost?: CovarecError;
  /** The leader, then its threads. */
  protected readonly workers: SpawnedWorker[];
  /** By call id: rejects a call whose reply has not arrived. */
  private readonly rejecters = new Map<number, (error: unknown) => void>();
  private lastCallId = 0;

  /** `suggestion` ends the error that is thrown if the build's own worker cannot be started. */
  constructor(spawn: Platform['spawn'], workerUrl: string | URL | undefined, suggestion: string) {
    try {
      this.workers = [spawn(this.onDeath, workerUrl)];
    } catch (cause) {
      if (workerUrl) suggestion = `Serve ${workerUrl} from the page's own origin.`;
      const message = `covarec computes in a worker thread, and none can be started here. ${suggestion}`;
      throw new CovarecError('UNSUPPORTED', message, String(cause));
    }
  }

  protected abstract send(request: CallRequest): Promise<CallReply>;

  call<Name extends keyof Operations>(
    name: Name,
    args: OperationArguments<Name>,
    controls?: CallControls,
  ): Promise<OperationResult<Name>> {
    const request = { callId: ++this.lastCallId, name, args };
    return (this.lost ? Promise.reject(this.lost) : this.execute(request, controls)) as never;
  }

  /** Releases `handle` without waiting. */
  dispose(handle: number | undefined): void {
    if (handle !== undefined) this.call('dispose', [handle]).catch(() => {});
  }

  /** Resolves to the operation's result. Only a subclass honors `controls`. */
  protected async execute(request: CallRequest, _controls?: CallControls): Promise<unknown> {
    const { value, error } = await new Promise<CallReply>((resolve, reject) => {
      this.rejecters.set(request.callId, reject);
      this.send(request).then(resolve, (error: Error) =>
        reject(new CovarecError('BAD_OPTION', `An argument is not plain data: ${error.message}`)),
      );
    }).finally(() => this.rejecters.delete(request.callId));
    if (error) throw new CovarecError(error.code, error.message, error.details, error.note);
    return value;
  }

  /** Rejects the pending calls, whose replies would never arrive. */
  protected readonly onDeath: OnDeath = (cause) => {
    if (this.lost) return;
    this.lost = new CovarecError(
      'WORKER_LOST',
      `The worker stopped (${cause}), and what it held is gone. Read the ratings or load the model again.`,
    );
    for (const reject of this.rejecters.values()) reject(this.lost);
    for (const worker of this.workers) worker.terminate();
  };
}
