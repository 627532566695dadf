export interface Axis {
  label: string;
  format: (value: number) => string;
  /** A shorter form for the axis, where the table's would not fit. */
  brief?: (value: number) => string;
  domain?: [number, number];
  ticks?: number[];
}

export interface Series {
  name: string;
  color: string;
  dashed?: boolean;
  points: { x: number; y: number }[];
}

/** A chart as plain data, from which come its drawing, its legend, its table and its SVG file. */
export interface Chart {
  title: string;
  about: string;
  /** `area` shades under each solid line; `bars` takes one series, and treats x as a set of labels. */
  mark: 'line' | 'dots' | 'area' | 'bars';
  x: Axis;
  y: Axis;
  series: Series[];
}

/** Mid-tones that stand out from a light page and from a dark one, so a saved chart looks like the one on show. */
export const COLORS = [
  '#7469ee',
  '#d47d00',
  '#12a089',
  '#e0527e',
  '#2f93d6',
  '#8a9a1b',
  '#b565d1',
  '#b0714f',
  '#4f9a45',
  '#d9534a',
  '#6b86a8',
  '#b8921a',
];
export const [MAIN_COLOR, POPULAR_COLOR] = COLORS;
export const REFERENCE = { color: '#8a8a96', dashed: true };

/** Values for x = 1, 2, 3, … */
export const fromOne = (values: readonly number[]): Series['points'] =>
  values.map((y, index) => ({ x: index + 1, y }));

/** A table with a column for each series where they share their x values, and else with a row for each point. */
export function tableOf({ x, y, series }: Chart): { head: string[]; rows: string[][] } {
  const places = series[0]?.points.map((point) => point.x) ?? [];
  if (series.every(({ points }) => points.map((point) => point.x).join() === places.join()))
    return {
      head: [x.label, ...series.map(({ name }) => name)],
      rows: places.map((place, row) => [
        x.format(place),
        ...series.map(({ points }) => y.format(points[row].y)),
      ]),
    };
  return {
    head: ['Series', x.label, y.label],
    rows: series.flatMap(({ name, points }) =>
      points.map((point) => [name, x.format(point.x), y.format(point.y)]),
    ),
  };
}
