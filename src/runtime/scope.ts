import type { Heap } from './heap.ts';

export type NumberArray = Uint8Array | Uint16Array | Uint32Array | Int32Array | Float32Array | Float64Array;

export interface ArrayType<T extends NumberArray> {
  readonly BYTES_PER_ELEMENT: number;
  new (buffer: ArrayBuffer, byteOffset: number, length: number): T;
}

/** The address of every heap array in `value`, which is searched through plain objects and arrays. */
function* findAddresses(value: unknown, heap: Heap): Generator<number> {
  if (ArrayBuffer.isView(value)) {
    if (value.byteLength > 0 && heap.owns(value)) yield value.byteOffset;
  } else if (Array.isArray(value)) {
    if (typeof value[0] === 'object') for (const element of value) yield* findAddresses(element, heap);
  } else if (value && Object.getPrototypeOf(value) === Object.prototype) {
    for (const element of Object.values(value)) yield* findAddresses(element, heap);
  }
}

/** The registries of a build. `worker/components.ts` declares the members, whose types belong to higher layers. */
// eslint-disable-next-line @typescript-eslint/no-empty-object-type
export interface EngineComponents {}

/** Arrays in the WebAssembly memory that are freed together. */
export class Scope {
  private readonly blocks = new Set<number>();

  constructor(
    readonly heap: Heap,
    readonly engine: EngineComponents,
  ) {}

  /** Allocates an array, which is uninitialized unless `zeroed`. */
  array<T extends NumberArray>(Type: ArrayType<T>, length: number, zeroed = true): T {
    const address = this.heap.allocate(length * Type.BYTES_PER_ELEMENT, zeroed);
    this.blocks.add(address);
    return new Type(this.heap.buffer as ArrayBuffer, address, length);
  }

  copy<T extends NumberArray>(Type: ArrayType<T>, source: ArrayLike<number>): T {
    const array = this.array(Type, source.length);
    array.set(source);
    return array;
  }

  /** Transfers this scope's arrays in `value` to `target`. A view must start where its block does. */
  transferOwnership<T>(value: T, target: Scope): T {
    for (const address of findAddresses(value, this.heap)) {
      if (this.blocks.delete(address)) target.blocks.add(address);
    }
    return value;
  }

  /** Frees this scope's arrays inside `value` early. */
  release(value: unknown): void {
    for (const address of findAddresses(value, this.heap)) {
      if (this.blocks.delete(address)) this.heap.free(address);
    }
  }

  close(): void {
    for (const address of this.blocks) this.heap.free(address);
    this.blocks.clear();
  }
}
