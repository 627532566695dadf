import type { ItemTable } from '../data/catalog/columns.ts';
import type { Dataset } from '../data/dataset.ts';
import type { FileReport, Summary } from '../types/ratings.ts';
import type { ItemColumns } from './ingest/catalog.ts';
import type { LogTexts } from './ingest/log-texts.ts';

/** The result of a read, which can be a source of a later read. */
export interface ReadResult {
  dataset: Dataset;
  summary: Summary;
  files: FileReport[];
  /** The columns that match other sites' exports to the items. */
  matchKeys: Pick<ItemColumns, 'year' | 'imdb' | 'goodreads'>;
  /** The catalog files alone, with withdrawn and absent items. A later read merges its catalog into this. */
  fileCatalog: ItemTable;
  /** A later read adds its support counts to these. */
  logTexts: LogTexts;
  /** Added to the order numbers in a CSV, so that the two files of a split can be read together. */
  orderOffset?: number;
}
