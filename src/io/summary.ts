/** The counts and notes that describe a read. */
import type { ItemTable } from '../data/catalog/columns.ts';
import { getChargeFlags, type Dataset } from '../data/dataset.ts';
import { computeValueRange } from '../data/value-encoding.ts';
import { quoteText } from '../errors.ts';
import { getRowLength } from '../linalg/matrix.ts';
import { createNote, type Note, type Remedy } from '../notes.ts';
import type { Job } from '../runtime/job.ts';
import type { FileReport, ReadOptions, Summary } from '../types/ratings.ts';
import { createMismatchNotes } from './catalog/mismatch-notes.ts';
import { isPossibleCharge } from './cells/charges.ts';
import { countProblemRows, quoteList } from './file-notes.ts';
import type { CatalogFile } from './ingest/catalog.ts';
import { getOfferedItems } from './ingest/join-catalog.ts';
import type { Unrated } from './ingest/unrated.ts';
import { formatCount } from './limits.ts';
import { formatQuantity } from './problems.ts';
import type { InferredTable } from './schema/table-schema.ts';

const MAX_LISTED_ITEMS = 15;

interface SummaryInputs {
  dataset: Dataset;
  logTables: InferredTable[];
  files: FileReport[];
  catalogs: CatalogFile[];
  fileCatalog: ItemTable;
  coverageNotes: Note[];
  unrated?: Unrated;
  /** The notes from ingestion. */
  notes: Note[];
  options: ReadOptions;
}

function* generateValueNotes({ dataset, logTables, unrated, options }: SummaryInputs): Iterable<Note> {
  const { users, items, matrix } = dataset;
  const orders = matrix.guests;
  if (orders)
    yield createNote('GUEST_ORDERS', `Also used ${formatQuantity(orders, 'order')} with no customer.`, {
      orders,
    });
  if (unrated) {
    const message = `Took ${unrated.value} for "had but not rated", in ${formatQuantity(unrated.count, 'row')}.`;
    const remedies =
      options.unrated === undefined ? [{ when: 'it is a rating', options: { unrated: false } }] : undefined;
    yield createNote('UNRATED', message, { value: unrated.value, remedies });
  }
  if (logTables.length === 0) return;
  const [{ schema, hasNamedKeys }] = logTables;
  const entryCount = matrix.byUser.indices.length;
  if (
    matrix.kind === 'counts' &&
    logTables.every(({ schema }) => !schema.kind && schema.roles.event === undefined)
  ) {
    const remedies = [{ when: 'they are ratings', options: { kind: 'ratings' } }];
    yield createNote('GUESSED_COUNTS', 'The values look like counts.', { remedies });
  }
  if (
    schema.layout === 'grid' &&
    options.missing === undefined &&
    entryCount === users.length * items.length
  ) {
    const remedies: Remedy[] = [{ when: 'some are not rated', ask: 'missing' }];
    yield createNote('FULL_GRID', 'Every cell holds a rating.', { remedies });
  }
  if (
    schema.layout === 'rows' &&
    !hasNamedKeys &&
    items.length > users.length * 10 &&
    entryCount < items.length * 1.1
  ) {
    const columns = { user: schema.roles.item! + 1, item: schema.roles.user! + 1 };
    const message = 'Almost no item is rated twice, so users and items may be swapped.';
    yield createNote('MAYBE_SWAPPED', message, {
      remedies: [{ when: 'the item comes first', options: { columns } }],
    });
  }
}

/** Reports the items whose names indicate charges, where no column marks them. */
function* generateChargeNotes({ dataset, options }: SummaryInputs): Iterable<Note> {
  const { items, catalog, matrix } = dataset;
  if (matrix.kind === 'ratings') return;
  const getName = (item: number): string => catalog.title?.[item] ?? items[item];
  const formatNames = (names: string[]): string => quoteList([...new Set(names)], MAX_LISTED_ITEMS);
  const charges = getChargeFlags(catalog)?.flatMap((isCharge, item) => (isCharge ? getName(item) : []));
  if (charges) {
    const message = `Will not recommend ${formatNames(charges)}: by their names they are postage, fees or discounts. A catalog that lists one makes it a product.`;
    yield createNote('CHARGES', message, { names: charges });
  }
  const candidates = [...items.keys()]
    .filter((item) => !catalog.removed?.[item] && isPossibleCharge(getName(item)))
    .sort((a, b) => getRowLength(matrix.byItem, b) - getRowLength(matrix.byItem, a))
    .slice(0, MAX_LISTED_ITEMS);
  if (candidates.length === 0) return;
  const [ids, names] = [candidates.map((item) => items[item]), candidates.map(getName)];
  const ignoreItems = [...(options.ignoreItems ?? []), ...ids];
  const remedies = [{ when: 'they are not products', options: { ignoreItems } }];
  const message = `Some items may be postage, fees or discounts: ${formatNames(names)}.`;
  yield createNote('MAYBE_CHARGES', message, { items: ids, names, remedies });
}

function* generateCatalogNotes({
  dataset,
  catalogs,
  fileCatalog,
  coverageNotes,
}: SummaryInputs): Iterable<Note> {
  const { items } = dataset;
  for (const { report, ids } of catalogs) {
    if (report.use !== 'titles' || ids.size === 0) continue;
    const described = items.filter((id) => ids.has(id)).length;
    const others =
      ids.size > described ? `, and ${formatCount(ids.size - described)} that are not in the log` : '';
    const message = `${quoteText(report.name)} describes ${formatCount(described)} of the ${formatCount(items.length)} items${others}.`;
    yield createNote('CATALOG', message, { file: report.name, described });
  }
  yield* coverageNotes;
  const withdrawn = fileCatalog.items.filter(
    (_, item) => fileCatalog.catalog.removed?.[item] === 'withdrawn',
  );
  const message = `Will not recommend ${quoteList(withdrawn, MAX_LISTED_ITEMS)}, which the catalog marks as a draft, archived or hidden.`;
  if (withdrawn.length > 0) yield createNote('WITHDRAWN', message, { items: withdrawn });
  yield* createMismatchNotes(catalogs, items);
}

function* generateNotes(inputs: SummaryInputs): Iterable<Note> {
  const [logNames, unusedNames] = ['ratings', 'ignored'].map((use) =>
    inputs.files.filter((file) => file.use === use).map(({ name }) => name),
  );
  if (inputs.files.length > 1 && logNames.length > 0)
    yield createNote('FILES_READ', `Read the ratings in ${quoteList(logNames)}.`, { files: logNames });
  yield* inputs.notes;
  for (const generate of [generateValueNotes, generateChargeNotes, generateCatalogNotes])
    yield* generate(inputs);
  if (unusedNames.length > 0)
    yield createNote('FILES_UNUSED', `Did not use ${quoteList(unusedNames, 20)}.`, { files: unusedNames });
}

export async function buildSummary(job: Job, inputs: SummaryInputs): Promise<Summary> {
  const { dataset, files, fileCatalog, unrated } = inputs;
  const { users, items } = dataset;
  const { kind, byUser, byItem, values, guests = 0 } = dataset.matrix;
  const logFiles = files.filter(({ use }) => use === 'ratings');
  const codedNotes = [...generateNotes(inputs)];
  const { min, max } = await computeValueRange(job, values);
  return {
    users: users.length,
    // Items that occur only in guest orders are not counted.
    items: items.filter((_, item) => !guests || byItem.indices[byItem.rowOffsets[item]] < users.length)
      .length,
    ratings: byUser.rowOffsets[users.length],
    min: unrated?.min ?? min,
    max,
    skipped: countProblemRows('skipped', logFiles),
    duplicates: countProblemRows('merged', logFiles),
    guestOrders: guests,
    unrated: unrated?.count ?? 0,
    catalogItems: getOfferedItems(fileCatalog).length,
    kind,
    notes: codedNotes.map(({ message }) => message),
    codedNotes,
  };
}
