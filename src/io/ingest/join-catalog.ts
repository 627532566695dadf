/** Joins the catalog files, those of earlier reads included, to the log's items. */
import type { Note } from '../../notes.ts';
import { isOfferColumn } from '../catalog/column-hints.ts';
import { selectItems, type ItemTable } from '../../data/catalog/columns.ts';
import { findAbsentItems } from '../../data/catalog/coverage.ts';
import {
  applyCatalogUpdate,
  getListedItems,
  markAbsentItems,
  mergeCatalogs,
  type CatalogUpdate,
} from '../../data/catalog/merge.ts';
import { findIdIndex, type Catalog, type Dataset, type RatingMatrix } from '../../data/dataset.ts';
import { markCharges } from '../cells/charges.ts';
import { toCatalog, type ItemColumns } from './catalog.ts';
import { fillFromLog, type LogTexts } from './log-texts.ts';

/** The coverage required of a file with no link, price, stock or status, which may only give titles to some items. */
const MIN_TITLES_COVERAGE = 0.75;
/** The latest fraction of the matrix's entries that counts as recent. */
const RECENT_FRACTION = 0.1;
const MAX_TIME_SAMPLES = 100_000;

/** Of several earlier catalogs, the first takes precedence. */
export const mergeEarlierCatalogs = (catalogs: ItemTable[]): ItemTable =>
  catalogs.reduceRight(mergeCatalogs, { items: [], catalog: {} });

/** The items that a catalog file lists and that may be recommended. */
export const getOfferedItems = ({ items, catalog: { listed, removed } }: ItemTable): string[] =>
  items.filter((_, item) => listed?.[item] && !removed?.[item]);

/** Each item's count among the recent entries, or among all entries if there are no times. */
function countRecentSales({ byUser: { indices, columns }, times }: RatingMatrix): Uint32Array {
  const stride = Math.ceil(indices.length / MAX_TIME_SAMPLES);
  const sample = times?.filter((_, entry) => entry % stride === 0).sort();
  const minTime = sample?.[Math.floor(sample.length * (1 - RECENT_FRACTION))] ?? 0;
  const counts = new Uint32Array(columns);
  for (let entry = 0; entry < indices.length; entry++)
    if (!times || times[entry] >= minTime) counts[indices[entry]]++;
  return counts;
}

const describesOffer = ({ url, attributes = [] }: Catalog): boolean =>
  url !== undefined || attributes.some(isOfferColumn);

/** The sorted `items` of `fileCatalog` as cold-start items. */
export function selectNewItems(fileCatalog: ItemTable, items: string[]): Dataset['newItems'] {
  const { listed: _, removed: _removed, ...catalog } = toCatalog(selectItems(fileCatalog, items));
  return items.length > 0 ? { items, catalog } : undefined;
}

interface JoinInputs {
  items: string[];
  matrix: RatingMatrix;
  logTexts: LogTexts;
  earlier: ItemTable;
  update: CatalogUpdate;
  /** Whether the log has orders, whose lines may be charges. */
  isShop: boolean;
}

export function joinCatalog({ items, matrix, logTexts, earlier, update, isShop }: JoinInputs): {
  columns: ItemColumns;
  newItems: Dataset['newItems'];
  fileCatalog: ItemTable;
  coverageNotes: Note[];
} {
  let recentSales: Uint32Array | undefined;
  const getRecentSales = (id: string): number =>
    (recentSales ??= countRecentSales(matrix))[findIdIndex(items, id)] ?? 0;
  const offeredItems = getOfferedItems(earlier);
  const { notes, ...fileCatalog } = applyCatalogUpdate(earlier, update, offeredItems, getRecentSales);

  let catalog: Catalog = fillFromLog(items, selectItems(fileCatalog, items), logTexts);
  if (isShop) catalog = markCharges(items, catalog);
  const listedItems = new Set(getListedItems(fileCatalog));
  if (listedItems.size > 0) {
    const expectedItems = items.filter((id, item) => listedItems.has(id) || !catalog.removed?.[item]);
    const coverage = findAbsentItems(expectedItems, listedItems, {
      description: 'in the log',
      ...(describesOffer(fileCatalog.catalog) ? { getRecentSales } : { minCoverage: MIN_TITLES_COVERAGE }),
    });
    catalog = markAbsentItems({ items, catalog }, coverage.absentItems);
    notes.push(...coverage.notes);
  }

  const unsoldItems = getOfferedItems(fileCatalog).filter((id) => findIdIndex(items, id) < 0);
  return {
    columns: catalog,
    newItems: selectNewItems(fileCatalog, unsoldItems),
    fileCatalog,
    coverageNotes: notes,
  };
}
