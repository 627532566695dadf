import type { FitReport } from '../../index.ts';
import { decimal, integer } from '../format.ts';
import { type Results, BASELINE } from '../state/results.ts';
import { type Chart, COLORS, fromOne, MAIN_COLOR, POPULAR_COLOR, REFERENCE } from './chart.ts';

const share = (value: number): string => `${decimal(100 * value)}%`;

/** The paper's Fig. 3. */
export function curvesChart(entries: Results['entries']): Chart {
  return {
    title: 'Precision against recall',
    about: 'Lists of 1 to 20 items, from left to right. Higher and further right is better.',
    mark: 'line',
    x: { label: 'Recall', format: share },
    y: { label: 'Precision', format: share },
    series: entries.flatMap(({ method, label, result }, index) => {
      if (!result) return [];
      const points = result.curve.recall.map((x, length) => ({ x, y: result.curve.precision[length] }));
      return {
        name: label,
        points,
        ...(method === BASELINE ? REFERENCE : { color: COLORS[index % COLORS.length] }),
      };
    }),
  };
}

/** The paper's Fig. 1. */
export function rankChart(byRank: Results['byRank']): Chart {
  const variants = [...new Set(byRank.map(({ variant }) => variant))];
  return {
    title: 'Accuracy against rank',
    about: 'The four variants of the covariance model, with more and more taste dimensions.',
    mark: 'dots',
    x: { label: 'Taste dimensions (rank)', format: integer },
    y: { label: 'Recall at 20', format: share },
    series: variants.map((name, index) => ({
      name,
      color: COLORS[index],
      points: byRank
        .filter(({ variant }) => variant === name)
        .map(({ rank, result }) => ({ x: rank, y: result.recall })),
    })),
  };
}

export function blendChart({ blend, members = [] }: FitReport): Chart {
  const rmse = blend?.rmse ?? [];
  const level = (value: number): Chart['series'][0]['points'] => fromOne(rmse.map(() => value));
  return {
    title: 'Error as the ensemble grows',
    about: 'How far predicted ratings are from hidden ones as models join the blend. Lower is better.',
    mark: 'dots',
    x: { label: 'Members in the ensemble', format: integer, ticks: rmse.map((_, index) => index + 1) },
    y: { label: 'RMSE', format: (value) => value.toFixed(3) },
    series: [
      { name: 'Ensemble', color: MAIN_COLOR, points: fromOne(rmse) },
      {
        name: 'Best single member',
        color: POPULAR_COLOR,
        dashed: true,
        points: level(Math.min(...members.map(({ validation }) => validation))),
      },
      { name: 'Biases only', ...REFERENCE, points: level(blend?.baseline ?? 0) },
    ],
  };
}
