// The main kernels on one thread, at rank 20, against the measured peak of 128-bit SIMD.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { computeGram } from '../../src/linalg/cross-product.ts';
import { runHals } from '../../src/linalg/hals.ts';
import { Job } from '../../src/runtime/job.ts';
import { createDense, type Dense, type Sparse } from '../../src/linalg/matrix.ts';
import { Pool } from '../../src/runtime/pool.ts';
import { fullComponents } from '../../src/worker/builds/full-components.ts';
import { multiplyDense, multiplySparse } from '../../src/linalg/products.ts';
import { fillUniform } from '../../src/linalg/random.ts';
import { toDense } from '../../src/linalg/dense64.ts';
import { solveRows } from '../../src/linalg/solve-rows.ts';
import { transpose } from '../../src/linalg/transpose.ts';
import { CACHE, ROOT } from '../cache.ts';
import { packedFile } from '../data/sets.ts';
import { Triples } from '../data/triples.ts';
import type { Result } from '../result.ts';
import { time } from '../timing.ts';
import type { Row } from './row.ts';

const RANK = 20;
const SWEEPS = 8;

interface Peak {
  arithmetic(rounds: number, factor: number): number;
  reading(from: number, bytes: number, passes: number): number;
}

async function loadPeak(memory: WebAssembly.Memory): Promise<Peak> {
  const file = join(CACHE, 'peak.wasm');
  const { default: asc } = await import('assemblyscript/asc');
  const { error } = await asc.main([join(ROOT, 'assembly/peak.ts'), '--outFile', file]);
  if (error) throw error;
  const { instance } = await WebAssembly.instantiate(readFileSync(file), { env: { memory } });
  return instance.exports as unknown as Peak;
}

/** Items × users. The packed ratings are grouped by user. */
function loadByItem(job: Job, size: string): Promise<Sparse> {
  const triples = Triples.load(packedFile(size));
  const rows = triples.user(triples.length - 1) + 1;
  const [rowOffsets, indices] = [job.array(Uint32Array, rows + 1), job.array(Uint32Array, triples.length)];
  for (let entry = 0; entry < triples.length; entry++) {
    rowOffsets[triples.user(entry) + 1] = entry + 1;
    indices[entry] = triples.item(entry);
  }
  return transpose(job, { rows, columns: indices.reduce((a, b) => Math.max(a, b)) + 1, rowOffsets, indices });
}

/** Billions of `amount` a second. */
const rate = async (amount: number, run: () => unknown): Promise<number> =>
  amount / (await time(run)).ms / 1e6;

export const kernels: Row = {
  sizes: ['1M'],
  async *measure({ size }) {
    const pool = new Pool(new WebAssembly.Module(readFileSync(join(ROOT, 'build/kernels.wasm'))));
    const job = new Job({
      engine: fullComponents,
      pool,
      threads: 1,
      canceled: false,
      nextTurn: async () => {},
    });
    const random = (rows: number, columns: number): Promise<Dense> =>
      fillUniform(job, createDense(job, rows, columns), 0, 0.1, 1, rows);
    const byItem = await loadByItem(job, size);
    const entries = byItem.indices.length;
    const [users, items, wide] = [
      await random(byItem.columns, RANK),
      await random(byItem.rows, RANK),
      await random(RANK, 512),
    ];
    const [scores, products] = [
      createDense(job, items.rows, wide.columns),
      await multiplySparse(job, byItem, users),
    ];
    const squares = toDense(job, await computeGram(job, users));

    const peak = await loadPeak(pool.heap.memory);
    const passes = Math.ceil(1e9 / users.data.byteLength);
    const peaks = {
      'GFLOP/s': await rate(48e7, () => peak.arithmetic(1e7, 1)),
      'GB/s': await rate(passes * users.data.byteLength, () =>
        peak.reading(users.data.byteOffset, users.data.byteLength, passes),
      ),
    };
    const line = async (
      name: string,
      unit: keyof typeof peaks,
      amount: number,
      run: () => unknown,
    ): Promise<Result> => {
      // The first calls run before the optimizing compiler has.
      await time(run);
      const value = await rate(amount, run);
      const accuracy = `${Math.round((100 * value) / peaks[unit])}% of the peak, ${peaks[unit].toFixed(0)} ${unit}`;
      return { work: `Kernel: ${name}`, where: 'Node, one thread', value, unit, accuracy };
    };
    yield await line('sparse × dense', 'GB/s', 4 * entries * (RANK + 1), () =>
      multiplySparse(job, byItem, users, products),
    );
    yield await line('scoring tile', 'GFLOP/s', 2 * RANK * scores.data.length, () =>
      multiplyDense(job, items, wide, scores),
    );
    yield await line('HALS sweeps', 'GFLOP/s', 2 * SWEEPS * items.rows * RANK ** 2, () => {
      items.data.fill(0);
      return runHals(job, items, products, squares, { maxSweeps: SWEEPS, tolerance: 0, nonNegative: false });
    });
    yield await line(
      'batched solve',
      'GFLOP/s',
      entries * RANK * (RANK + 3) + (items.rows * RANK ** 3) / 3,
      () => solveRows(job, items, byItem, { basis: users }),
    );
  },
};
