/** Formats the results of `covarec evaluate`. */
import {
  type Breakdown,
  type Comparison,
  type Difference,
  type ListsEvaluation,
  type Metrics,
  type NewItemMetrics,
  toCsv,
} from '../index.ts';
import { formatTable } from './terminal.ts';

export type EvaluationResult = ListsEvaluation & Partial<Comparison>;

export interface Report {
  /** What the labels are: methods, or the values of an option. */
  heading: string;
  entries: { label: string; result: EvaluationResult }[];
}

/** A metric, its heading, its scale and its decimals. */
type Column = [keyof Metrics, string, number, number];

const createPercentColumn = (metric: keyof Metrics, label: string): Column => [metric, `${label} %`, 100, 2];

const PRIMARY_COLUMNS: Column[] = [
  createPercentColumn('recall', 'recall'),
  createPercentColumn('precision', 'precision'),
  createPercentColumn('ndcg', 'NDCG'),
  createPercentColumn('ndcgFull', 'full NDCG'),
  createPercentColumn('coverage', 'coverage'),
  createPercentColumn('popularShare', 'popular'),
  ['rmse', 'RMSE', 1, 4],
  ['mae', 'MAE', 1, 4],
];
const SECONDARY_COLUMNS: Column[] = [
  createPercentColumn('hitRate', 'hit rate'),
  createPercentColumn('mrr', 'MRR'),
  createPercentColumn('map', 'MAP'),
  ['novelty', 'novelty, bits', 1, 2],
  createPercentColumn('diversity', 'diversity'),
];
const ALL_COLUMNS = [...PRIMARY_COLUMNS, ...SECONDARY_COLUMNS];
/** For the rows of cutoffs and of cuts. */
const BRIEF_COLUMNS = ALL_COLUMNS.filter(([metric]) =>
  ['recall', 'precision', 'ndcg', 'coverage', 'rmse', 'hitRate', 'mrr', 'map'].includes(metric),
);
const CSV_CHUNK_ROWS = 1024;

const formatPercent = (fraction: number): string => (100 * fraction).toFixed(2);
const formatDate = (time: string): string => time.replace('T00:00:00Z', '');

interface MetricRow {
  labels: (string | number)[];
  metrics: Partial<Metrics> & Pick<EvaluationResult, 'spread'>;
  seconds?: number;
}

/** Omits the columns that no row has. */
function formatMetrics(headings: string[], rows: MetricRow[], columns: Column[]): string {
  const shown = columns.filter(([metric]) => rows.some(({ metrics }) => metrics[metric] !== undefined));
  const lines = rows.map(({ labels, metrics, seconds }) => {
    const formatCell = ([metric, , scale, digits]: Column): string =>
      [metrics[metric], metrics.spread?.[metric]]
        .flatMap((value) => (value === undefined ? [] : (value * scale).toFixed(digits)))
        .join(' ±') || '-';
    return [...labels, ...shown.map(formatCell), seconds?.toFixed(3) ?? ''];
  });
  const secondsHeading = rows[0].seconds === undefined ? '' : 'seconds';
  return formatTable([[...headings, ...shown.map(([, label]) => label), secondsHeading], ...lines]);
}

function formatCutoffs({ heading, entries }: Report): string {
  const rows = entries.flatMap(({ label, result: { cutoffs = {} } }) =>
    Object.entries(cutoffs).map(([cutoff, metrics]) => ({ labels: [label, cutoff], metrics })),
  );
  return rows.length > 0 ? `By cutoff:\n${formatMetrics([heading, 'cutoff'], rows, BRIEF_COLUMNS)}` : '';
}

function formatCuts({ heading, entries }: Report): string {
  const rows = entries.flatMap(({ label, result: { cuts = [] } }) =>
    cuts.map((metrics) => ({
      labels: [label, formatDate(metrics.cut), formatDate(metrics.until ?? 'the end'), metrics.testedUsers],
      metrics,
    })),
  );
  return rows.length > 0
    ? `By cut:\n${formatMetrics([heading, 'cut', 'until', 'users'], rows, BRIEF_COLUMNS)}`
    : '';
}

function formatDifference({ mean, low, high, pValue }: Difference, [, , scale, digits]: Column): string[] {
  const formatSigned = (value: number): string => `${value > 0 ? '+' : ''}${(value * scale).toFixed(digits)}`;
  return [
    formatSigned(mean),
    Number.isFinite(low) ? `${formatSigned(low)} to ${formatSigned(high)}` : 'too few users',
    pValue < 0.0001 ? '<0.0001' : pValue.toFixed(4),
  ];
}

function formatDifferences({ heading, entries: [first, ...others] }: Report): string {
  const rows = others.flatMap(({ label, result }) =>
    ALL_COLUMNS.flatMap((column) => {
      const difference = (result.difference as Partial<Record<keyof Metrics, Difference>>)[column[0]];
      return difference ? [[label, column[1], ...formatDifference(difference, column)]] : [];
    }),
  );
  if (rows.length === 0) return '';
  const table = formatTable([[heading, 'metric', 'difference', '95% interval', 'p-value'], ...rows]);
  return `Paired differences from ${heading} ${first.label}:\n${table}`;
}

/** A column for each group that any entry has. `getCells` returns an entry's text by group, in the groups' order. */
function formatGroups(
  { heading, entries }: Report,
  title: string,
  getCells: (breakdown: Breakdown) => [group: string, text: string][],
): string {
  if (!entries[0].result.breakdown) return '';
  const cells = entries.map(({ result }) => new Map(getCells(result.breakdown!)));
  const groups = [...new Set(cells.toSorted((a, b) => b.size - a.size).flatMap((row) => [...row.keys()]))];
  const rows = entries.map(({ label }, index) => [
    label,
    ...groups.map((group) => cells[index].get(group) ?? '-'),
  ]);
  return `${title}:\n${formatTable([[heading, ...groups], ...rows])}`;
}

const formatHistoryGroups = (report: Report): string =>
  formatGroups(report, 'NDCG % by history length (lists tested)', ({ historyLength }) =>
    historyLength.map(({ min, max, ndcg, lists }) => [
      max === undefined ? `${min}+` : max === min ? `${min}` : `${min}-${max}`,
      `${formatPercent(ndcg)} (${lists})`,
    ]),
  );

const formatPopularityGroups = (report: Report): string =>
  formatGroups(report, 'Recall % by item popularity (ratings tested)', ({ popularity }) =>
    popularity
      .filter(({ tested }) => tested > 0)
      .map(({ group, recall, tested }) => [group, `${formatPercent(recall)} (${tested})`]),
  );

const formatNewItems = (label: string, { recall, ndcg, tested }: NewItemMetrics): string =>
  `New items, by ${label}: recall ${formatPercent(recall)}%, NDCG ${formatPercent(ndcg)}%, of ${tested} test ratings.\n`;

function formatFooter({
  folds = [],
  cuts,
  tested,
  leftOut,
  testedUsers,
  untestedUsers,
  curve,
  visitors,
}: EvaluationResult): string {
  const split =
    folds.length > 1
      ? `Mean ±standard deviation over ${folds.length} ${cuts ? 'cuts' : 'folds'}`
      : 'One split';
  const queries = visitors ? `${visitors.queries} visitors' queries; ` : '';
  return `${split}; lists of ${curve.recall.length}; ${queries}${tested} test ratings judged, ${leftOut} left out; ${testedUsers} users tested, ${untestedUsers} not.\n`;
}

export function formatReport(report: Report): string {
  const { heading, entries } = report;
  const rows = entries.map(({ label, result }) => ({ labels: [label], metrics: result }));
  const timedRows = rows.map((row) => ({ ...row, seconds: row.metrics.seconds }));
  const sections = [
    formatMetrics([heading], timedRows, PRIMARY_COLUMNS),
    formatMetrics([heading], rows, SECONDARY_COLUMNS),
    formatDifferences(report),
    formatCutoffs(report),
    formatCuts(report),
    formatHistoryGroups(report),
    formatPopularityGroups(report),
    ...entries.map(({ label, result: { newItems } }) => (newItems ? formatNewItems(label, newItems) : '')),
    formatFooter(entries[0].result),
  ];
  return sections.filter(Boolean).join('\n');
}

/** Yields chunks of a CSV of every entry's `perUser` rows. A metric that a row lacks is an empty cell. */
export function* formatPerUserCsv({ heading, entries }: Report): Iterable<string> {
  const tables = entries.map(
    ({ result }) => result.perUser as unknown as Partial<Record<string, Float64Array>>,
  );
  const names = [...new Set(tables.flatMap(Object.keys))].filter((name) => name !== 'user');
  yield toCsv([[heading, 'user', ...(entries[0].result.cuts ? ['cut'] : []), ...names]]);
  for (const [index, { label, result }] of entries.entries()) {
    const [{ user: users, fold }, columns] = [result.perUser!, names.map((name) => tables[index][name])];
    const getCells = (user: string, row: number): (string | number | undefined)[] => [
      label,
      user,
      ...(result.cuts ? [result.cuts[fold[row]].cut] : []),
      ...columns.map((column) => (Number.isNaN(column?.[row]) ? undefined : column?.[row])),
    ];
    for (let start = 0; start < users.length; start += CSV_CHUNK_ROWS)
      yield toCsv(
        users.slice(start, start + CSV_CHUNK_ROWS).map((user, offset) => getCells(user, start + offset)),
      );
  }
}
