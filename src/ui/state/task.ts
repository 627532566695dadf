import { initialState, Task } from '@lit/task';
import { CovarecError, type ErrorCode, type Progress } from '../../index.ts';
import type { Host } from './host.ts';

export interface Call {
  signal: AbortSignal;
  onProgress: (progress: Progress) => void;
}

export const hasCode = (error: unknown, code: ErrorCode): error is CovarecError =>
  error instanceof CovarecError && error.code === code;

/**
 * Lit's `Task`, which aborts the previous run and ignores its outcome, plus what the page needs: progress, a value that
 * survives a failed or stopped run, and the release of results that hold memory in the worker.
 */
export class PageTask<T> {
  value?: T;
  error?: Error;
  progress?: Progress;
  private running?: Promise<void>;
  private readonly task: Task<[run?: (signal: AbortSignal) => Promise<T>], T>;

  constructor(
    protected readonly host: Host,
    private readonly release?: (value: T) => Promise<void>,
  ) {
    this.task = new Task(host.element, {
      task: ([run], { signal }) => run?.(signal) ?? initialState,
      onComplete: (value) => this.settle(value),
      onError: (error) => {
        this.settle(this.value, error as Error);
        if (hasCode(error, 'WORKER_LOST')) host.engineLost();
      },
    });
  }

  get busy(): boolean {
    return this.host.working.has(this);
  }

  /** Resolves to the result, or to nothing if the run failed or was superseded. */
  async start(work: (call: Call) => Promise<T>): Promise<T | undefined> {
    let result: T | undefined;
    this.error = this.progress = undefined;
    this.host.working.add(this);
    const run = async (signal: AbortSignal): Promise<T> =>
      (result = await work({ signal, onProgress: (progress) => this.report(progress, signal) }));
    await (this.running = this.task.run([run]));
    if (result === this.value) return result;
    if (result !== undefined) void this.release?.(result);
  }

  /** Resolves once no run is under way. */
  async settled(): Promise<void> {
    while (this.busy) await this.running;
  }

  stop(): void {
    if (this.host.working.delete(this)) void this.task.run([]);
  }

  clear(): void {
    this.stop();
    this.settle();
  }

  private report(progress: Progress, signal: AbortSignal): void {
    if (!signal.aborted) this.progress = progress;
    this.host.changed();
  }

  private settle(value?: T, error?: Error): void {
    if (this.value !== undefined && this.value !== value) void this.release?.(this.value);
    Object.assign(this, { value, error });
    this.host.working.delete(this);
    this.host.changed();
  }
}
