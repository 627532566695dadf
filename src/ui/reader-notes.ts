import {
  type CovarecError,
  type FileReport,
  type Layout,
  type Note,
  wordNote,
  type Wording,
} from '../index.ts';

export const LAYOUT_LABELS: Record<Layout, string> = {
  rows: 'One rating a row',
  grid: 'A grid',
  lists: 'A user, then their items',
  baskets: 'One basket a row',
};

export const KIND_LABELS = {
  ratings: 'Ratings',
  counts: 'Plays or quantities',
  events: 'Nothing: it just happened',
};

export const HEADER_LABELS = { true: 'Column names', false: 'Data' };

/** The column editor's control for each of the reader's options. */
export const CONTROLS = {
  layout: 'Layout',
  header: 'First row',
  delimiter: 'Separator',
  kind: 'The numbers are',
  missing: 'Value that means "not rated"',
  unrated: 'Rating that means "had but not rated", or none',
  encoding: 'Text encoding',
  eventWeights: 'Weights of events, such as view=0.2, buy=1',
  ignoreItems: 'Items to leave out',
};

/** The notes that say that the reader may have guessed wrong. */
const DOUBTS = [
  'GUESSED_COLUMNS',
  'GUESSED_COUNTS',
  'MAYBE_SWAPPED',
  'FULL_GRID',
  'ZEROS_KEPT',
  'UNKNOWN_EVENTS',
];

const asControl: Wording = (option, value) => {
  if (option === 'columns') {
    const choices = Object.entries(value ?? {}).map(([role, column]) =>
      column === null
        ? `no ${role}`
        : `${typeof column === 'number' ? `column ${column}` : `“${column}”`} as the ${role}`,
    );
    return `${value ? `choose ${choices.join(' and ')}` : 'say what each column holds'} in the menus above the columns`;
  }
  const control = `“${CONTROLS[option as keyof typeof CONTROLS]}”`;
  if (value === undefined) return `fill in ${control}`;
  const labels: Record<string, string> =
    option === 'header' ? HEADER_LABELS : { ...LAYOUT_LABELS, ...KIND_LABELS, false: 'none' };
  return `set ${control} to “${labels[String(value)] ?? [value].flat().join(', ')}”`;
};

/** A note or an error, with the page's controls in place of the library's options. */
export const inPageWords = (said: Note | Error): string => {
  const note = said instanceof Error ? (said as CovarecError).note : said;
  return note ? wordNote(note, asControl) : said.message;
};

export const isAboutCharges = ({ code }: Note): boolean => code === 'MAYBE_CHARGES';

export const isDoubt = ({ code }: Note): boolean => DOUBTS.includes(code);

/** The table that the reader could see but would not read. */
export function refusedTable(error: Error): FileReport | undefined {
  const details = (error as CovarecError).details as Partial<FileReport> | undefined;
  return details?.columns?.length ? (details as FileReport) : undefined;
}
