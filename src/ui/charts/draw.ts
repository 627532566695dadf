import { areaY, barY, dot, line, type Markish, plot, type PlotOptions, text } from '@observablehq/plot';
import type { Axis, Chart, Series } from './chart.ts';

const XY = { x: 'x', y: 'y' };
const HEIGHT = 270;
const MARGIN = { marginLeft: 48, marginRight: 16, marginTop: 28, marginBottom: 40 };

export function draw(chart: Chart, width: number, more: PlotOptions = {}): SVGSVGElement {
  const { mark, x, y, series, title } = chart;
  const svg = plot({
    ...MARGIN,
    width,
    height: HEIGHT,
    ariaLabel: title,
    style: { fontSize: '12px', fontFamily: 'inherit' },
    x: { ...scale(x, width / 80), labelAnchor: 'center', ...(mark === 'bars' && bands(chart, width)) },
    y: { ...scale(y, 4), grid: true, nice: true, tickSize: 0 },
    ...more,
    marks: [...series.map((one) => marksOf(mark, one)), more.marks],
  }) as SVGSVGElement;
  // To a screen reader the chart is one picture, and its table has the detail.
  svg.setAttribute('role', 'img');
  for (const group of svg.querySelectorAll('g[aria-label]')) group.removeAttribute('aria-label');
  return svg;
}

/** The chart as a file that stands alone: on white, with its title, its source and its legend drawn in. */
export function drawToSave(chart: Chart, source: string): string {
  const legend = chart.series.length > 1 ? chart.series : [];
  const marginTop = 90 + 18 * legend.length;
  const caption = (words: string, row: number, style: object): Markish =>
    text([words], {
      frameAnchor: 'top-left',
      dx: 12 - MARGIN.marginLeft,
      dy: 14 - marginTop + 18 * row,
      ...style,
    });
  const svg = draw({ ...chart, y: { ...chart.y, label: '' } }, 640, {
    height: 320 + marginTop,
    marginTop,
    style: { fontSize: '12px', background: 'white', color: 'black' },
    marks: [
      caption(chart.title, 0, { fontSize: 15, fontWeight: 600 }),
      caption(source, 1.1, { fill: '#555' }),
      caption(chart.y.label, legend.length + 2.7, {}),
      legend.map(({ name, color, dashed }, row) =>
        caption(`${dashed ? '╌' : '━'} ${name}`, row + 2.2, { fill: color }),
      ),
    ],
  });
  return new XMLSerializer().serializeToString(svg);
}

function scale({ label, format, brief = format, domain, ticks }: Axis, room: number): PlotOptions['x'] {
  return {
    label,
    labelArrow: 'none',
    tickFormat: (value: number) => brief(value),
    domain,
    ticks: ticks ?? room,
  };
}

/** Bars, with as many of their labels as there is room for. */
function bands({ x, series: [{ points }] }: Chart, width: number): PlotOptions['x'] {
  const longest = Math.max(...points.map((point) => (x.brief ?? x.format)(point.x).length));
  const every = Math.ceil((points.length * (7 * longest + 4)) / (width - MARGIN.marginLeft));
  return { type: 'band', ticks: points.filter((_, index) => index % every === 0).map((point) => point.x) };
}

function marksOf(mark: Chart['mark'], { points, color, dashed }: Series): Markish {
  if (mark === 'bars') return barY(points, { ...XY, fill: color });
  return [
    mark === 'area' && !dashed ? areaY(points, { ...XY, fill: color, fillOpacity: 0.14 }) : null,
    line(points, {
      ...XY,
      stroke: color,
      strokeWidth: dashed ? 1.75 : 2.25,
      strokeDasharray: dashed ? '4 5' : undefined,
    }),
    (mark === 'dots' && !dashed) || points.length === 1 ? dot(points, { ...XY, fill: color }) : null,
  ];
}
