import { CovarecError } from '../errors.ts';

export const PAGE_BYTES = 65_536;
/** The kernels' constant tables lie below this address. */
const RESERVED_BYTES = 2 * PAGE_BYTES;
/** Blocks are aligned to cache lines, and kernels may read (never write) one line past a block's end. */
const LINE_BYTES = 64;
/** Each growth interrupts every thread, so a shared memory grows by at least 16 MiB. */
const MIN_GROWTH_BYTES = 256 * PAGE_BYTES;

export function createOutOfMemoryError(
  suggestion = 'Dispose of models that are no longer needed, or use a lower rank or less data.',
): CovarecError {
  return new CovarecError('OUT_OF_MEMORY', `There is not enough memory for this. ${suggestion}`);
}

/** A first-fit allocator over the first `pageCount` pages of `memory`. It coalesces adjacent free ranges. */
export class Heap {
  /** The bytes in live blocks. */
  used = 0;
  /** Set by a failed allocation: a lower bound on the memory size that it needs. */
  requiredBytes = 0;
  buffer: ArrayBufferLike;
  /** Every buffer that `memory` has had. Views of a shared one stay valid after growth. */
  protected readonly buffers = new WeakSet<ArrayBufferLike>();
  protected readonly endAddress: number;
  private readonly freeRanges: { start: number; end: number }[];
  private readonly blockSizes = new Map<number, number>();
  /** Memory above this address was never allocated, so it is still zero and costs no physical pages. */
  private highWaterMark = RESERVED_BYTES;
  private readonly fillZeros: (start: number, end: number, scratch: 0, bytes: 0) => void;

  constructor(
    kernels: WebAssembly.Module,
    pageCount: number,
    readonly memory = new WebAssembly.Memory({ initial: pageCount, maximum: pageCount }),
  ) {
    this.endAddress = (pageCount - 1) * PAGE_BYTES;
    this.freeRanges = [{ start: RESERVED_BYTES, end: this.endAddress }];
    this.buffers.add((this.buffer = memory.buffer));
    this.fillZeros = new WebAssembly.Instance(kernels, { env: { memory } }).exports.zero as Heap['fillZeros'];
  }

  /** The size of the memory in bytes. It never shrinks. */
  get size(): number {
    return this.buffer.byteLength;
  }

  /** The size of the largest block that could be allocated now. */
  get available(): number {
    return this.freeRanges.reduce((max, { start, end }) => Math.max(max, end - start), 0);
  }

  owns(view: ArrayBufferView): boolean {
    return this.buffers.has(view.buffer);
  }

  /** Returns the address of a new block, which is uninitialized unless `zeroed`. */
  allocate(byteLength: number, zeroed = true): number {
    const size = Math.max(LINE_BYTES, Math.ceil(byteLength / LINE_BYTES) * LINE_BYTES);
    const index = this.freeRanges.findIndex(({ start, end }) => end - start >= size);
    if (index < 0) {
      this.requiredBytes = Math.max(this.size, this.used + size);
      throw createOutOfMemoryError();
    }
    const range = this.freeRanges[index];
    const address = range.start;
    this.ensureSize?.(address + size + LINE_BYTES);
    range.start += size;
    if (range.start === range.end) this.freeRanges.splice(index, 1);
    if (zeroed) this.fillZeros(address, Math.min(address + size, this.highWaterMark), 0, 0);
    this.highWaterMark = Math.max(this.highWaterMark, address + size);
    this.blockSizes.set(address, size);
    this.used += size;
    return address;
  }

  free(address: number): void {
    const { freeRanges, blockSizes } = this;
    const size = blockSizes.get(address);
    if (size === undefined) throw new Error(`No block starts at ${address}.`);
    blockSizes.delete(address);
    this.used -= size;
    const freed = { start: address, end: address + size };
    let index = freeRanges.findIndex(({ start }) => start > address);
    if (index < 0) index = freeRanges.length;
    if (freeRanges[index]?.start === freed.end) freed.end = freeRanges.splice(index, 1)[0].end;
    if (freeRanges[index - 1]?.end === freed.start) freeRanges[index - 1].end = freed.end;
    else freeRanges.splice(index, 0, freed);
  }

  /** Implemented where the memory can grow. Growing a non-shared one would detach its views. */
  protected ensureSize?(byteLength: number): void;
}

/** Halves `pageCount` until the platform grants it: phones may refuse the full 4 GiB. */
function reserveSharedMemory(pageCount: number): [pageCount: number, memory: WebAssembly.Memory] {
  try {
    const initial = RESERVED_BYTES / PAGE_BYTES;
    return [pageCount, new WebAssembly.Memory({ initial, maximum: pageCount, shared: true })];
  } catch (error) {
    if (pageCount <= 4096) throw error;
    return reserveSharedMemory(pageCount / 2);
  }
}

/** A heap in a shared memory that grows on demand, up to `maxPageCount` pages. */
export class SharedHeap extends Heap {
  constructor(kernels: WebAssembly.Module, maxPageCount = 65_536) {
    super(kernels, ...reserveSharedMemory(maxPageCount));
  }

  protected override ensureSize(byteLength: number): void {
    if (byteLength <= this.size) return;
    const newSize = Math.min(
      Math.max(byteLength, this.size + MIN_GROWTH_BYTES),
      this.endAddress + LINE_BYTES,
    );
    try {
      this.memory.grow(Math.ceil((newSize - this.size) / PAGE_BYTES));
    } catch {
      throw createOutOfMemoryError();
    }
    this.buffers.add((this.buffer = this.memory.buffer));
  }
}
