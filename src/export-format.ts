/**
 * The marker of a CSV file that `eventsToCsv` wrote: the name of an empty last column, such as `covarec:v1:unrated=0`.
 * It tells the reader to infer nothing, and holds the facts that the rows do not show.
 */
export const EXPORT_MARKER = 'covarec:v1';

export interface ExportFlags {
  /** The users are orders or baskets, whose customers are unknown. */
  anonymous?: boolean;
  /** Items that are named as postage or fees are not products. */
  charges?: boolean;
  /** The rating that means "had but not rated". A parsed marker without one has `false`. */
  unrated?: number | false;
}

export function formatExportMarker({ anonymous, charges, unrated }: ExportFlags): string {
  const flags = [
    anonymous && 'anonymous',
    charges && 'charges',
    typeof unrated === 'number' && `unrated=${unrated}`,
  ];
  return [EXPORT_MARKER, ...flags.filter(Boolean)].join(':');
}

export function parseExportMarker(marker: string): ExportFlags {
  const flags = new URLSearchParams(marker.replaceAll(':', '&'));
  const unrated = flags.has('unrated') && Number(flags.get('unrated'));
  return { anonymous: flags.has('anonymous'), charges: flags.has('charges'), unrated };
}
