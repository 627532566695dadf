/**
 * Fork-join over one shared memory. The leader writes a launch to the control block and sets UNCLAIMED; every thread,
 * the leader included, claims blocks by decrementing it. A thread that starts late or is running a task claims none,
 * so a launch never waits for it.
 */
import { createKernelError, Executor, instantiateKernels } from './executor.ts';
import type { Kernel, Launch, TaskRunner } from './executor.ts';
import { SharedHeap } from './heap.ts';

/** Int32 indices in the control block. Words that different threads write lie on different cache lines. */
const GENERATION = 0;
const UNCLAIMED = 16;
const FINISHED = 32;
const TRAP_LENGTH = 33;
const JOINED = 34;
/** The first of one word per thread: the number of its unanswered tasks. */
const PENDING_TASKS = 48;
const WORD_COUNT = 64;
/** The launch follows as float64: these fields, then the kernel's arguments. */
const [KERNEL, COUNT, BLOCK_SIZE, THREAD_COUNT, SCRATCH, SCRATCH_STRIDE, MEMORY_SIZE, ARGUMENTS] = [
  0, 1, 2, 3, 4, 5, 6, 7,
];
const FIELD_COUNT = 64;
/** The message of the first trap comes last, in at most this many UTF-16 code units. */
const MAX_TRAP_LENGTH = 128;
/** Launches mostly follow each other within microseconds, which is less than a sleep and a wake-up cost. */
const SPIN_COUNT = 30_000;

/** What a thread needs in order to join a pool. */
export interface ThreadInit {
  module: WebAssembly.Module;
  memory: WebAssembly.Memory;
  controlAddress: number;
  /** 0 for the leader. */
  threadIndex: number;
}

/** One thread's instance of the kernels and its views of the control block. */
class PoolThread {
  readonly words: Int32Array;
  readonly fields: Float64Array;
  readonly trapMessage: Uint16Array;
  readonly kernelNames: string[];
  private readonly kernels: Kernel[];
  private memorySize = 0;

  constructor(readonly init: ThreadInit) {
    const { module, memory, controlAddress } = init;
    const kernels = instantiateKernels(module, memory);
    const fieldsAddress = controlAddress + 4 * WORD_COUNT;
    this.kernelNames = Object.keys(kernels);
    this.kernels = Object.values(kernels);
    this.words = new Int32Array(memory.buffer, controlAddress, WORD_COUNT);
    this.fields = new Float64Array(memory.buffer, fieldsAddress, FIELD_COUNT);
    this.trapMessage = new Uint16Array(memory.buffer, fieldsAddress + 8 * FIELD_COUNT, MAX_TRAP_LENGTH);
  }

  /** Claims one block and runs it. Returns false if none remained. A trap is recorded for the leader. */
  runNextBlock(): boolean {
    const { words, fields, init } = this;
    const unclaimed = Atomics.sub(words, UNCLAIMED, 1);
    if (unclaimed <= 0) return false;
    // The launch cannot change while a claimed block is unfinished.
    if (fields[MEMORY_SIZE] !== this.memorySize) {
      // Without this, an instance sees another thread's growth of the memory only later.
      if (init.threadIndex > 0) init.memory.grow(0);
      this.memorySize = fields[MEMORY_SIZE];
    }
    const kernel = this.kernels[fields[KERNEL]];
    const start = (Math.ceil(fields[COUNT] / fields[BLOCK_SIZE]) - unclaimed) * fields[BLOCK_SIZE];
    const end = Math.min(start + fields[BLOCK_SIZE], fields[COUNT]);
    const args = [start, end, fields[SCRATCH] + init.threadIndex * fields[SCRATCH_STRIDE]];
    for (let field = ARGUMENTS; args.length < kernel.length; field++) args.push(fields[field]);
    try {
      kernel(...args);
    } catch (error) {
      const codeUnits = [...String(error).slice(0, MAX_TRAP_LENGTH)].map((char) => char.charCodeAt(0));
      if (Atomics.compareExchange(words, TRAP_LENGTH, 0, codeUnits.length) === 0)
        this.trapMessage.set(codeUnits);
    }
    Atomics.add(words, FINISHED, 1);
    return true;
  }

  /** Blocks until the word at `index` differs from `value`. */
  waitForChange(index: number, value: number): void {
    for (let spins = 0; Atomics.load(this.words, index) === value; spins++) {
      if (spins > SPIN_COUNT) Atomics.wait(this.words, index, value);
    }
  }
}

/**
 * Joins a pool and returns the thread's main loop, which runs blocks until a task is pending. Call it again after
 * answering that task.
 */
export function joinPool(init: ThreadInit): (answeredTaskCount: number) => void {
  const thread = new PoolThread(init);
  const { words, fields } = thread;
  const { threadIndex } = init;
  Atomics.add(words, JOINED, 1);
  return (answeredTaskCount) => {
    Atomics.sub(words, PENDING_TASKS + threadIndex, answeredTaskCount);
    for (;;) {
      const generation = Atomics.load(words, GENERATION);
      if (Atomics.load(words, PENDING_TASKS + threadIndex) > 0) return;
      while (threadIndex < fields[THREAD_COUNT] && thread.runNextBlock()) Atomics.notify(words, FINISHED);
      thread.waitForChange(GENERATION, generation);
    }
  };
}

/** The leader's side of the thread pool. */
export class Pool extends Executor {
  completedTaskCount = 0;
  private leader: PoolThread;

  constructor(module: WebAssembly.Module, heap = new SharedHeap(module)) {
    super(module, heap);
    const controlAddress = heap.allocate(4 * WORD_COUNT + 8 * FIELD_COUNT + 2 * MAX_TRAP_LENGTH);
    this.leader = new PoolThread({ module, memory: heap.memory, controlAddress, threadIndex: 0 });
  }

  /** The leader and every thread that has joined. */
  get runningThreadCount(): number {
    return 1 + Atomics.load(this.leader.words, JOINED);
  }

  /** Switches to a module with more kernels. Must precede `addThread`. */
  replaceModule(module: WebAssembly.Module): void {
    this.kernels = instantiateKernels(module, this.heap.memory);
    this.leader = new PoolThread({ ...this.leader.init, module });
  }

  /** Registers one more thread, to which `postTask` posts. Add all threads at once. `runTask` also wakes the thread. */
  addThread(postTask: TaskRunner): { init: ThreadInit; runTask: TaskRunner } {
    const threadIndex = this.threadCount++;
    const runTask: TaskRunner = async (...task) => {
      const reply = postTask(...task);
      Atomics.add(this.leader.words, PENDING_TASKS + threadIndex, 1);
      this.wakeThreads();
      const result = await reply;
      this.completedTaskCount++;
      return result;
    };
    return { init: { ...this.leader.init, threadIndex }, runTask };
  }

  override runBlocks(launch: Launch, remainingBlocks: number, deadline: number): number {
    const { kernel, count, blockSize, threadCount, scratch, scratchStride, args } = launch;
    if (threadCount === 1) return super.runBlocks(launch, remainingBlocks, deadline);
    const { leader, heap } = this;
    const { words, fields } = leader;
    const kernelIndex = leader.kernelNames.indexOf(kernel);
    if (kernelIndex < 0) throw createKernelError(kernel, 'This worker does not have it.');
    fields.set([kernelIndex, count, blockSize, threadCount, scratch, scratchStride, heap.size, ...args]);
    Atomics.store(words, FINISHED, 0);
    Atomics.store(words, UNCLAIMED, remainingBlocks);
    this.wakeThreads();
    while (leader.runNextBlock() && performance.now() < deadline);

    const unclaimed = Math.max(0, Atomics.exchange(words, UNCLAIMED, 0));
    for (let finished; (finished = Atomics.load(words, FINISHED)) < remainingBlocks - unclaimed;) {
      leader.waitForChange(FINISHED, finished);
    }
    const trapLength = Atomics.exchange(words, TRAP_LENGTH, 0);
    if (trapLength)
      throw createKernelError(kernel, String.fromCharCode(...leader.trapMessage.slice(0, trapLength)));
    return unclaimed;
  }

  private wakeThreads(): void {
    Atomics.add(this.leader.words, GENERATION, 1);
    Atomics.notify(this.leader.words, GENERATION);
  }
}
