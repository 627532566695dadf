import type { PopularityByRank } from '../../index.ts';
import { integer, percent } from '../format.ts';
import { type Chart, fromOne, POPULAR_COLOR, REFERENCE } from './chart.ts';

/** The paper's Fig. 2, at one step of nᵤ. */
export function popularityChart(popularity: PopularityByRank | undefined, step: number): Chart {
  const [plain, steered] = [0, step].map((at) => fromOne(popularity?.shares[at] ?? []));
  return {
    title: 'Popular items by rank',
    about: 'How often each place in a list goes to a best seller.',
    mark: 'area',
    x: { label: 'Rank in the list', format: integer, domain: [1, 20], ticks: [1, 5, 10, 15, 20] },
    y: {
      label: 'Users shown a popular item',
      format: percent,
      domain: [0, 1],
      ticks: [0, 0.25, 0.5, 0.75, 1],
    },
    series: [
      {
        name: `Now (nᵤ = ${percent(popularity?.steps[step] ?? 0)})`,
        color: POPULAR_COLOR,
        points: steered,
      },
      { name: 'No steering (nᵤ = 0)', ...REFERENCE, points: plain },
    ],
  };
}
