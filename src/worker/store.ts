import { CovarecError } from '../errors.ts';
import type { Scope } from '../runtime/scope.ts';

/** Ratings or a model. Its handle, each call that uses it and each value derived from it hold one reference. */
export class RefCounted<T = unknown> {
  private referenceCount = 1;

  constructor(
    readonly value: T,
    private readonly scope: Scope,
    /** The entry whose arrays `value` shares. */
    private readonly parent?: RefCounted,
  ) {
    parent?.retain();
  }

  retain(): this {
    this.referenceCount++;
    return this;
  }

  release(): void {
    if (--this.referenceCount > 0) return;
    this.scope.close();
    this.parent?.release();
  }
}

/** The client's id of a value of type `T` in the worker. */
export type Handle<T> = number & { readonly valueType?: T };

export class HandleStore {
  readonly entries = new Map<unknown, RefCounted>();
  private lastHandle = 0;

  add<T>(entry: RefCounted<T>): Handle<T> {
    this.entries.set(++this.lastHandle, entry);
    return this.lastHandle;
  }

  get(handle: number): RefCounted {
    const entry = this.entries.get(handle);
    if (entry) return entry;
    throw new CovarecError(
      'DISPOSED',
      'These ratings or this model were disposed of. Read or train them again.',
    );
  }

  /** Retains the entry of each handle among `values`. A number that only equals a handle just delays its release. */
  retainAll(values: unknown[]): Map<unknown, RefCounted> {
    const retained = new Map<unknown, RefCounted>();
    for (const value of new Set(values))
      if (this.entries.has(value)) retained.set(value, this.entries.get(value)!.retain());
    return retained;
  }

  remove(handle: number): void {
    this.entries.get(handle)?.release();
    this.entries.delete(handle);
  }
}
