/** Factors with biases, in the layout of alternating solves. */
import type { RatingMatrix } from '../../../data/dataset.ts';
import { tabulateDense } from '../../../linalg/dense64.ts';
import { createDense, type Dense } from '../../../linalg/matrix.ts';
import { fillUniform } from '../../../linalg/random.ts';
import { copyDense, scaleRows, setColumn } from '../../../linalg/rows.ts';
import type { Job } from '../../../runtime/job.ts';
import { mapRowLengths } from '../vectors.ts';

/** The users or the items. */
export interface Factors {
  /** The unknowns of this side's solve: each row's factors, then its bias ÷ `constant`. */
  vectors: Dense;
  /** The design matrix of the other side's solve (the factors, then `constant`), and the biases. */
  side: { basis: Dense; offsets: Float32Array };
  /** 0 without biases, which then have no column. */
  constant: number;
}

/** Recomputes `side` from `vectors`. */
export async function updateDesignMatrix(job: Job, { vectors, side, constant }: Factors): Promise<void> {
  const { basis, offsets } = side;
  await copyDense(job, vectors, basis);
  if (!constant) return;
  const last = basis.columns - 1;
  for (let row = 0; row < basis.rows; row++) offsets[row] = constant * basis.data[row * basis.stride + last];
  setColumn(basis, last, constant);
}

export interface InitialFactors {
  users: Factors;
  items: Factors;
  shrinkage: { ridge: number; ridgePerEntry: number };
  /** q and o of an item without ratings: zero factors and bias, so that only the user's bias remains. */
  coldItem: Dense;
}

/** Zeros for the users, and small random factors for the items. */
export async function initializeFactors(
  job: Job,
  { byUser, byItem }: RatingMatrix,
  { rank, regularization, biases = true }: { rank: number; regularization: number; biases?: boolean },
  seed: number,
): Promise<InitialFactors> {
  // Under the factors' ridge, this constant shrinks a bias as four more ratings of 0 would.
  const constant = biases ? Math.sqrt(regularization / 4) : 0;
  const size = rank + Number(biases);
  const [users, items] = [byUser, byItem].map(({ rows }) => ({
    vectors: createDense(job, rows, size),
    side: { basis: createDense(job, rows, size), offsets: job.array(Float32Array, rows) },
    constant,
  }));
  const initialScales = mapRowLengths(job, byItem, (length) => Math.min(1, length / 50) / Math.sqrt(size));
  await fillUniform(job, { ...items.vectors, columns: rank }, -1, 1, seed, 0);
  await scaleRows(job, items.vectors, initialScales, items.vectors);
  await updateDesignMatrix(job, items);
  return {
    users,
    items,
    shrinkage: { ridge: regularization, ridgePerEntry: regularization / 2000 },
    coldItem: tabulateDense(job, 1, size + 1, (_, k) => (k === rank ? constant : 0)),
  };
}
