import { GridIngester } from './grid-ingester.ts';
import type { Ingester } from './ingester.ts';
import { ListIngester } from './list-ingester.ts';
import { RowIngester } from './row-ingester.ts';

const INGESTERS = { rows: RowIngester, grid: GridIngester, lists: ListIngester, baskets: ListIngester };

export const createIngester = (
  ...[staging, schema, options]: ConstructorParameters<typeof Ingester>
): Ingester => new INGESTERS[schema.layout](staging, schema, options);
