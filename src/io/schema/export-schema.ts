/** The schema of a file that `eventsToCsv` wrote. Its header declares everything, so no sample can change it. */
import { CATALOG_FIELDS } from '../../data/dataset.ts';
import { parseExportMarker } from '../../export-format.ts';
import type { ReadOptions } from '../../types/ratings.ts';
import type { Frame } from './frame.ts';
import { createTableSchema, type InferredTable, type Roles } from './table-schema.ts';

const SAME_NAME_ROLES = [
  'user',
  'item',
  'rating',
  'time',
  'order',
  'event',
  'weight',
  ...CATALOG_FIELDS,
] as const;

/** Undefined if the file has lost its key columns. The options `kind` and `eventWeights` override the file. */
export function getExportSchema(
  frame: Frame,
  marker: string,
  options: ReadOptions,
): InferredTable | undefined {
  const { names } = frame;
  const roles: Roles = {};
  for (const role of SAME_NAME_ROLES) if (names.includes(role)) roles[role] = names.indexOf(role);
  if (roles.user === undefined || roles.item === undefined) return undefined;
  if (names.includes('count')) roles.rating = names.indexOf('count');
  const { kind = names.includes('count') ? 'counts' : names.includes('rating') ? 'ratings' : 'events' } =
    options;
  if (kind === 'events') delete roles.rating;
  if (options.eventWeights) delete roles.weight;
  const exportFlags = parseExportMarker(marker);
  if (exportFlags.anonymous) {
    roles.order = roles.user;
    delete roles.user;
  }
  const schema = createTableSchema(frame, { layout: 'rows', roles, kind, exportFlags });
  return { frame, schema, hasNamedKeys: true, notes: [] };
}
