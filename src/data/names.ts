/** A column name for comparison: lower-case letters and digits, without diacritics. */
export const normalizeName = (name: string): string =>
  name
    .slice(0, 80)
    .normalize('NFKD')
    .toLowerCase()
    .replace(/[^\p{L}\p{N}]/gu, '');
