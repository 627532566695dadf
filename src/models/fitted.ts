import type { Dense, Sparse } from '../linalg/matrix.ts';

export type Tensor = Dense | Sparse | Float32Array;

/** A fitted model's parameters, in sections by what they are indexed by. */
export interface Fitted {
  /** The key of its format in `formats.ts`. */
  format: string;
  numbers: Record<string, number>;
  shared: Record<string, Tensor | undefined>;
  /** Each has one row, or one number, per item. */
  perItem: Record<string, Tensor | undefined>;
  /** Each has one row, or one number, per user. Never published. */
  perUser?: Record<string, Tensor | undefined>;
  members?: Fitted[];
}
