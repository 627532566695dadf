import type { Heap } from './heap.ts';

export type Kernel = (...args: number[]) => void;

/** Calls a function of the worker's task table on one other thread, which runs its tasks in order. */
export type TaskRunner = (task: string, ...args: unknown[]) => Promise<unknown>;

/** One kernel call over the range from 0 to `count`, which is cut into blocks of `blockSize`. */
export interface Launch {
  kernel: string;
  count: number;
  blockSize: number;
  threadCount: number;
  /** The address of the first thread's scratch. Each further thread's lies `scratchStride` bytes later. */
  scratch: number;
  scratchStride: number;
  args: number[];
}

export const instantiateKernels = (
  module: WebAssembly.Module,
  memory: WebAssembly.Memory,
): Record<string, Kernel> =>
  new WebAssembly.Instance(module, { env: { memory } }).exports as Record<string, Kernel>;

export const createKernelError = (kernel: string, cause: unknown): Error =>
  new Error(`The kernel ${kernel} failed. ${cause}`);

/** Runs kernels on the calling thread. `Pool` extends it to several threads. */
export class Executor {
  /** Counts the calling thread, and added threads whether or not they have started. */
  threadCount = 1;
  /** One for each added thread. A caller creates one runner for a sequence of tasks that share state. */
  readonly taskRunnerFactories: (() => TaskRunner)[] = [];
  kernels: Record<string, Kernel>;

  constructor(
    module: WebAssembly.Module,
    readonly heap: Heap,
  ) {
    this.kernels = instantiateKernels(module, heap.memory);
  }

  /** Works on the last `remainingBlocks` of `launch` until `deadline`, and returns how many then remain. */
  runBlocks(launch: Launch, remainingBlocks: number, deadline: number): number {
    const { kernel, count, blockSize, scratch, args } = launch;
    try {
      do {
        const start = (Math.ceil(count / blockSize) - remainingBlocks) * blockSize;
        this.kernels[kernel](start, Math.min(start + blockSize, count), scratch, ...args);
      } while (--remainingBlocks > 0 && performance.now() < deadline);
    } catch (error) {
      throw createKernelError(kernel, error);
    }
    return remainingBlocks;
  }
}
