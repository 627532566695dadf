// The main methods with no options, on six kinds of data.
import { compare, type EvaluateOptions, readRatings, type TrainSettings } from '../../src/index.ts';
import { LABELS, realFile, type RealName } from '../data/real.ts';
import { points } from '../format.ts';
import type { Table } from '../markdown.ts';

interface Trial {
  set: RealName;
  /** What is hidden, if not a random fifth. */
  hidden?: string;
  split: EvaluateOptions;
}

const SETS: RealName[] = ['groceries', 'filmtrust', 'movielens', 'ciao', 'retail', 'beauty'];

export const TRIALS: Record<string, Trial> = {
  ...Object.fromEntries(
    SETS.map((set) => [set, { set, split: { split: 'holdout', testShare: 0.2 } } as const]),
  ),
  'movielens-last': { set: 'movielens', hidden: "each user's last", split: { split: 'last' } },
  'retail-latest': { set: 'retail', hidden: 'the latest tenth', split: { split: 'time' } },
};

const CANDIDATES: Record<string, TrainSettings> = {
  '`auto`': { method: 'auto' },
  '`ease`': { method: 'ease' },
  '`covariance`': { method: 'covariance' },
  'Its user formulation': { method: 'covariance', formulation: 'user' },
  '`trending`': { method: 'trending' },
  '`popular`': { method: 'popular' },
};

export const METHODS_TABLE: Table = { header: ['Data', ...Object.keys(CANDIDATES)], keys: 1 };

export async function compareMethods({ set, hidden, split }: Trial): Promise<string[]> {
  const ratings = await readRatings(realFile(set));
  const results = await compare(ratings, Object.values(CANDIDATES), split);
  await ratings.dispose();
  return [hidden ? `${LABELS[set]}, ${hidden}` : LABELS[set], ...results.map(({ ndcg }) => points(ndcg))];
}
