import type { Kind, Profile } from '../../index.ts';
import { decimal, integer, inWords, rowNoun } from '../format.ts';
import { type Chart, MAIN_COLOR } from './chart.ts';

const compact = new Intl.NumberFormat('en-US', { notation: 'compact', maximumSignificantDigits: 4 }).format;

/** The shape of the data: the long tail, ratings per user and, where there are any, the values. */
export function profileCharts({ longTail, ratingsPerUser, values }: Profile, kind: Kind): Chart[] {
  const rows = `${rowNoun(kind)}s`;
  const label = inWords(rows);
  const range = (index: number): string => {
    const { from, to } = ratingsPerUser[index];
    return from === to ? integer(from) : `${integer(from)}–${integer(to)}`;
  };
  const charts: Chart[] = [
    {
      title: 'The long tail',
      about: `How many ${rows} each item has.`,
      mark: 'area',
      x: { label: 'Items, most popular first', format: integer, brief: compact },
      y: { label, format: integer, brief: compact },
      series: [
        {
          name: label,
          color: MAIN_COLOR,
          points: longTail.map(({ rank, ratings }) => ({ x: rank, y: ratings })),
        },
      ],
    },
    {
      title: `${label} per user`,
      about: 'Longer histories make more personal lists.',
      mark: 'bars',
      x: {
        label,
        format: range,
        brief: (index) => `${integer(ratingsPerUser[index].from)}+`,
      },
      y: { label: 'Users', format: integer, brief: compact },
      series: [
        { name: 'Users', color: MAIN_COLOR, points: ratingsPerUser.map(({ users }, x) => ({ x, y: users })) },
      ],
    },
    {
      title: kind === 'ratings' ? 'Rating values' : 'Quantities',
      about: 'How often each value occurs.',
      mark: 'bars',
      x: { label: 'Value', format: decimal },
      y: { label, format: integer, brief: compact },
      series: [
        {
          name: label,
          color: MAIN_COLOR,
          points: values.map(({ value, ratings }) => ({ x: value, y: ratings })),
        },
      ],
    },
  ];
  return charts.filter(({ series }) => series[0].points.length > 0);
}
