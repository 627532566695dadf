// The tables of docs/accuracy.md. Published figures are from Lecron and Fouss (2018), Tables 1 and 3.
import {
  compare,
  describeOptions,
  evaluate,
  readRatings,
  train,
  type MethodName,
  type Ratings,
  type TrainSettings,
} from '../../src/index.ts';
import { PAPER_OPTIONS } from '../../src/models/covariance/options.ts';
import { LABELS, realFile } from '../data/real.ts';
import { points } from '../format.ts';
import { markdown } from '../markdown.ts';
import { asVisitors, genreShares } from './visitors.ts';

type SetName = 'filmtrust' | 'ciao' | 'movielens';

const read = (set: SetName): Promise<Ratings> =>
  readRatings(set === 'movielens' ? [realFile(set), realFile('movies')] : realFile(set));

/** As in the paper, every rating counts as having the item. */
const EVERY_RATING = { minRating: 0 };
const AS_PUBLISHED = { method: 'covariance', ...PAPER_OPTIONS, ...EVERY_RATING } as const;

/** The paper's rivals, and EASE. */
const RIVALS: MethodName[] = ['popular', 'wrmf', 'bprmf', 'bprslim', 'ease'];
const FOR_VISITORS: MethodName[] = ['auto', 'slim', 'covariance', 'wrmf', 'popular'];

const percent = (share: number, published?: number): string =>
  `${points(share)}${published ? ` (${published.toFixed(2)})` : ''}`;

/** A row for each label, with the cells that `measure` gives for each data set side by side. */
async function acrossSets(
  labels: string[],
  sets: SetName[],
  columns: string[],
  measure: (ratings: Ratings, set: SetName) => Promise<string[][]>,
): Promise<string> {
  const rows = labels.map((label) => [label]);
  for (const set of sets) {
    for (const [row, cells] of (await measure(await read(set), set)).entries()) rows[row].push(...cells);
  }
  return markdown(
    ['', ...sets.flatMap((set) => columns.map((column, k) => (k ? column : `${LABELS[set]}: ${column}`)))],
    rows,
  );
}

const VARIANTS = (['item', 'user'] as const).flatMap((formulation) =>
  (['pca', 'nmf'] as const).map((reduction) => ({ ...AS_PUBLISHED, formulation, reduction })),
);
const VARIANT_LABELS = VARIANTS.map(
  ({ formulation, reduction }) => `${formulation}, ${reduction.toUpperCase()}`,
);

/** Recall@20 and precision@20, in the order of VARIANTS. */
const PUBLISHED_VARIANTS: Partial<Record<SetName, number[][]>> = {
  filmtrust: [
    [81.86, 13.09],
    [81.67, 13.06],
    [66.88, 11.49],
    [81.31, 13.01],
  ],
  ciao: [
    [14.85, 1.8],
    [13.7, 1.67],
    [14.82, 1.8],
    [12.63, 1.56],
  ],
};

const PUBLISHED_NDCG: Partial<Record<SetName, Partial<Record<MethodName, number>>>> = {
  filmtrust: { popular: 63.25, bprslim: 65.15, bprmf: 62.31, wrmf: 65.14 },
  ciao: { popular: 18.86, bprslim: 19.23, bprmf: 18.34, wrmf: 21.38 },
};

export const TABLES: Record<string, () => Promise<string>> = {
  rivals: () =>
    acrossSets(
      RIVALS.map((name) => `\`${name}\``),
      ['filmtrust', 'ciao', 'movielens'],
      ['recall@20', 'NDCG@20', 'NDCG'],
      async (ratings, set) =>
        (
          await compare(
            ratings,
            RIVALS.map((method) => ({ method })),
            EVERY_RATING,
          )
        ).map(({ recall, ndcg, ndcgFull }, k) => [
          percent(recall),
          percent(ndcg),
          percent(ndcgFull, PUBLISHED_NDCG[set]?.[RIVALS[k]]),
        ]),
    ),

  covariance: () =>
    acrossSets(
      VARIANT_LABELS,
      ['filmtrust', 'ciao'],
      ['recall@20', 'precision@20', 'NDCG'],
      async (ratings, set) =>
        (
          await compare(
            ratings,
            VARIANTS.map((variant) => ({ ...variant, rank: set === 'ciao' ? 30 : 20 })),
          )
        ).map(({ recall, precision, ndcgFull }, k) => {
          const published = PUBLISHED_VARIANTS[set]?.[k];
          return [percent(recall, published?.[0]), percent(precision, published?.[1]), percent(ndcgFull)];
        }),
    ),

  neighbors: () =>
    acrossSets(VARIANT_LABELS, ['movielens'], ['recall@20', 'with 40 neighbors'], async (ratings) => {
      const results = await compare(
        ratings,
        VARIANTS.flatMap((variant) => [0, 40].map((neighbors) => ({ ...variant, neighbors }))),
      );
      return VARIANTS.map((_, k) => results.slice(2 * k, 2 * k + 2).map(({ recall }) => percent(recall)));
    }),

  steering() {
    const penalties = [
      { penalizedShare: 0, penalty: 'quota' },
      { penalizedShare: 1, penalty: 'paper' },
      { penalizedShare: 1, penalty: 'quota' },
    ] as const;
    return acrossSets(
      ['nᵤ = 0', 'nᵤ = 1, `paper`', 'nᵤ = 1, `quota`'],
      ['filmtrust', 'ciao'],
      ['popular at rank 1', 'at rank 20', 'recall@20'],
      async (ratings) => {
        const model = await train(ratings, { ...AS_PUBLISHED, formulation: 'user' });
        const rows = [];
        for (const { penalizedShare, penalty } of penalties) {
          const shares = (await model.popularityByRank({ penalty })).shares[100 * penalizedShare];
          const { recall } = await evaluate(ratings, {
            ...AS_PUBLISHED,
            formulation: 'user',
            penalizedShare,
            penalty,
          });
          rows.push([shares[0], shares[19], recall].map((share) => percent(share)));
        }
        return rows;
      },
    );
  },

  async visitors() {
    const ratings = await read('movielens');
    const genres = ['Animation', 'Horror', 'Western'];
    const rows = [];
    for (const method of FOR_VISITORS) {
      const { trained, visiting } = await asVisitors(ratings, { method });
      const shares = await genreShares(ratings, { method }, genres);
      rows.push([
        `\`${method}\``,
        percent(trained),
        percent(visiting),
        ...[visiting / trained, ...shares].map((share) => `${Math.round(100 * share)}%`),
      ]);
    }
    return markdown(['', 'NDCG@20, trained on', 'as visitors', 'kept', ...genres], rows);
  },

  async prediction() {
    const candidates: [string, TrainSettings][] = (await describeOptions()).methods
      .filter(({ predictsRatings }) => predictsRatings)
      .map(({ name }) => [`\`${name}\``, { method: name as MethodName }]);
    const members = (['rmf', 'mmmf', 'klnmf'] as const).map((method) => ({ method }));
    candidates.push(["`ensemble` of Wu's three", { method: 'ensemble', members }]);
    return acrossSets(
      candidates.map(([label]) => label),
      ['filmtrust', 'movielens'],
      ['RMSE', 'MAE'],
      async (ratings) =>
        (
          await compare(
            ratings,
            candidates.map(([, settings]) => settings),
            { folds: 5 },
          )
        ).map(({ rmse, mae }) => [rmse!.toFixed(4), mae!.toFixed(4)]),
    );
  },
};
