/** Text as it is compared: in lower case, without accents or apostrophes, and with one space between words. */
export const normalizeWords = (text: string): string =>
  text
    .normalize('NFKD')
    .toLowerCase()
    .replace(/[\p{M}'’]/gu, '')
    .replaceAll('&', ' and ')
    .replace(/[^\p{L}\p{N}]+/gu, ' ')
    .trim();

/** Words without their spaces, so that "Oldboy" is "Old Boy". */
export const removeSpaces = (name: string): string => name.replaceAll(' ', '');

const ARTICLE = "the|an?|l[aeo]s?|l'|il|el|der|die|das|une?";
const TRAILING = new RegExp(`^(.*), (${ARTICLE})$`, 'i');

/** A title's spellings for comparison, the main one first, and its year: "Matrix, The (1999)" is "the matrix". */
export function parseTitle(title: string): { names: string[]; year?: number; series: boolean } {
  const yearMatch = /^(.+)\((\d{4})([-–][\d ]*)?\)\s*$/s.exec(title.slice(0, 500));
  // Brackets hold a title in another language, or the series of a book.
  const [main, ...others] = (yearMatch?.[1] ?? title.slice(0, 500)).split(/(?<=\S) \(/);
  const names = [main, ...others.filter((other) => !other.includes('#'))].map((name) =>
    normalizeWords(
      name
        .replace(/^a\.k\.a\. |\)?\s*$/g, '')
        .replace(TRAILING, '$2 $1')
        .replace(/^l' /i, 'l'),
    ),
  );
  return {
    names: names.filter(Boolean),
    year: yearMatch ? Number(yearMatch[2]) : undefined,
    series: Boolean(yearMatch?.[3]),
  };
}

/** A title's short forms: "Star Wars: Episode IV - A New Hope" has each part, and the first with the last. */
export function splitTitle(title: string): string[] {
  const parts = title
    .slice(0, 500)
    .split(' (')[0]
    .split(/: | [-–] /)
    .map(normalizeWords)
    .filter(Boolean);
  if (parts.length < 2) return [];
  return parts.length > 2 ? [...parts, `${parts[0]} ${parts.at(-1)}`] : parts;
}
