import type { Kernels } from '../../build/kernels.js';
import { createCanceledError } from '../errors.ts';
import type { Progress } from '../types/common.ts';
import type { Executor, TaskRunner } from './executor.ts';
import { Scope, type EngineComponents, type NumberArray } from './scope.ts';

/** The time slice: how long a job computes before the worker handles its messages. */
const SLICE_MS = 20;
const PROGRESS_MS = 50;

/** What a job shares with its child scopes. */
export interface CallState {
  engine: EngineComponents;
  pool: Executor;
  threads: number;
  canceled: boolean;
  /** Lets the worker's event loop turn once. */
  nextTurn(): Promise<void>;
  onProgress?(progress: Progress): void;
  /** Present where the pool starts with only some of the kernels. */
  loadKernels?(): Promise<void>;
}

/** How a kernel's range is divided into blocks. That depends on these fields alone, never on the thread count. */
export interface Workload {
  /** The kernel is called with ranges that cover 0 up to `count`. */
  count: number;
  /** Roughly how many arithmetic operations the whole range takes. */
  work: number;
  /** Ranges start at multiples of this. */
  align?: number;
  /** Bytes of scratch for each thread: zero at first, then as that thread's last block left them. */
  scratch?: number;
  /** Run the blocks in order on one thread, because each needs the one before. */
  serial?: boolean;
}

/** An array stands for its address, a boolean for 0 or 1, and `undefined` for the null pointer. */
type Argument = number | boolean | NumberArray | undefined;

interface Clock {
  sliceEnd: number;
  nextReportTime: number;
  lastFraction: number;
}

function getBlockSize({ count, work, align = 1 }: Workload): number {
  // A block amortizes its dispatch from about 10 µs, and must stay far below a time slice.
  const blockWork = Math.min(Math.max(work / 48, 150_000), 12_000_000);
  return Math.max(1, Math.ceil((count * blockWork) / Math.max(work, 1) / align)) * align;
}

/** A unit of work in the worker: a scope that also runs kernels, reports progress and observes cancellation. */
export class Job extends Scope {
  constructor(
    private readonly call: CallState,
    private readonly clock: Clock = {
      sliceEnd: performance.now() + SLICE_MS,
      nextReportTime: 0,
      lastFraction: 0,
    },
    private readonly span = { from: 0, to: 1 },
  ) {
    super(call.pool.heap, call.engine);
  }

  /**
   * Runs `step` in a child scope. The arrays in the plain objects and arrays that it returns are transferred to this
   * job, and the rest are freed. Its progress, 0 to 1, maps to `from` to `to` of this job's.
   */
  async withChildScope<T>(step: (job: Job) => Promise<T>, from = 0, to = 1): Promise<T> {
    const child = new Job(this.call, this.clock, {
      from: this.toOverallProgress(from),
      to: this.toOverallProgress(to),
    });
    try {
      return child.transferOwnership(await step(child), this);
    } finally {
      child.close();
    }
  }

  /** Runs `step` for each of `values` in sequence, each in a child scope with an equal fraction of the progress. */
  async mapSeries<T, R>(values: T[], step: (job: Job, value: T, index: number) => Promise<R>): Promise<R[]> {
    const results = [];
    for (const [index, value] of values.entries()) {
      const [from, to] = [index / values.length, (index + 1) / values.length];
      results.push(await this.withChildScope((job) => step(job, value, index), from, to));
    }
    return results;
  }

  /** `fraction` is from 0 to 1. Reports are throttled, so any outer loop may call this. */
  reportProgress(stage: string, fraction: number): void {
    const { clock, call } = this;
    if (!call.onProgress || performance.now() < clock.nextReportTime) return;
    clock.nextReportTime = performance.now() + PROGRESS_MS;
    clock.lastFraction = Math.max(clock.lastFraction, this.toOverallProgress(Math.min(fraction, 1)));
    call.onProgress({ stage, fraction: clock.lastFraction });
  }

  /** How many threads share this call's kernels. */
  get threads(): number {
    return Math.min(this.call.threads, this.call.pool.threadCount);
  }

  /** A runner for each other thread that this call may use. Tasks that depend on each other must share one. */
  createTaskRunners(): TaskRunner[] {
    return this.call.pool.taskRunnerFactories
      .filter((_, index) => index + 1 < this.call.threads)
      .map((create) => create());
  }

  /** Yields to the event loop, `now` or if the time slice is over, and throws if canceled. Await it every few ms. */
  async yieldControl(now = false): Promise<void> {
    if (now || performance.now() >= this.clock.sliceEnd) {
      await this.call.nextTurn();
      this.clock.sliceEnd = performance.now() + SLICE_MS;
    }
    if (this.call.canceled) throw createCanceledError();
  }

  /** Calls `kernel(start, end, scratch, ...args)` over the workload's range, on every thread, slice by slice. */
  async run<Name extends keyof Kernels>(
    kernel: Name,
    workload: Workload,
    ...args: Kernels[Name]
  ): Promise<void> {
    const { pool } = this.call;
    if (!(kernel in pool.kernels)) await this.call.loadKernels?.();
    const { count } = workload;
    const blockSize = getBlockSize(workload);
    let remainingBlocks = Math.ceil(count / blockSize);
    const threadCount = workload.serial || remainingBlocks === 1 ? 1 : this.threads;
    const scratchStride = Math.ceil((workload.scratch ?? 0) / 128) * 128;
    const scratch =
      scratchStride && this.heap.allocate(scratchStride * (threadCount > 1 ? pool.threadCount : 1));
    try {
      const numbers = args.map((value) => this.toNumber(value));
      const launch = { kernel, count, blockSize, threadCount, scratch, scratchStride, args: numbers };
      while (remainingBlocks > 0) {
        remainingBlocks = pool.runBlocks(launch, remainingBlocks, this.clock.sliceEnd);
        await this.yieldControl();
      }
    } finally {
      if (scratch) this.heap.free(scratch);
    }
  }

  private toNumber(argument: Argument): number {
    if (typeof argument !== 'object') return Number(argument ?? 0);
    if (!this.heap.owns(argument))
      throw new Error('A kernel was given an array outside the WebAssembly memory.');
    return argument.byteOffset;
  }

  private toOverallProgress(fraction: number): number {
    return this.span.from + fraction * (this.span.to - this.span.from);
  }
}
