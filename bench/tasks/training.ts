import { type Model, train, type TrainOptions } from '../../src/index.ts';
import { median, time } from '../timing.ts';
import { ratingsOf } from './data.ts';

export interface Job {
  file: string;
  options?: Record<string, unknown>;
  /** 0 runs once. */
  budgetMs?: number;
}

export interface Run {
  ms: number;
  accuracy: number;
}

export async function timeTraining<T>(
  { file, options, budgetMs }: Job,
  examine: (model: Model) => Promise<T> | T,
): Promise<{ ms: number; reduceMs: number; found: T }> {
  const ratings = await ratingsOf(file);
  const reductions: number[] = [];
  const { ms, value: model } = await time(async () => {
    const model = await train(ratings, options as TrainOptions);
    reductions.push(model.info.timings?.reduce ?? NaN);
    return model;
  }, budgetMs);
  const found = await examine(model);
  await model.dispose();
  return { ms, reduceMs: median(reductions.slice(reductions.length > 1 ? 1 : 0)), found };
}
