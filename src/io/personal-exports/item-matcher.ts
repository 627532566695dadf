import { getRowLength } from '../../linalg/matrix.ts';
import type { Job } from '../../runtime/job.ts';
import { forEachChunk } from '../../runtime/chunks.ts';
import { normalizeName } from '../../data/names.ts';
import type { ReadResult } from '../read-result.ts';
import { parseTitle, splitTitle, removeSpaces, normalizeWords } from '../../data/browse/titles.ts';

/** A film, a book or a series, as another site's export describes it. */
export interface Work {
  medium: 'film' | 'book' | 'series';
  id?: string;
  titles: string[];
  year?: number;
  author?: string;
}

/** How a name relates to an item's title, the most reliable first. */
const [PRIMARY, ALTERNATIVE, PARTIAL] = [0, 1, 2];

interface Candidate {
  item: number;
  year?: number;
  /** Its title ends in a span of years. */
  series: boolean;
  nameType: number;
}

/** MovieLens writes IMDb's tt0114709 as 0114709. */
const normalizeId = (id: string): string => id.trim().replace(/^(tt)?0*|\.0$/g, '');

/** Finds the data's items by another site's id, or by title, year and author. */
export class ItemMatcher {
  private readonly byId = new Map<string, number>();
  private readonly byName = new Map<string, Candidate[]>();
  private readonly authors?: readonly unknown[];
  private datedCount = 0;

  private constructor(
    private readonly readResult: ReadResult,
    private readonly key?: 'imdb' | 'goodreads',
  ) {
    const { attributes } = readResult.dataset.catalog;
    this.authors = attributes?.find(({ name }) =>
      /^(book)?authors?(name)?$/.test(normalizeName(name)),
    )?.values;
  }

  /** `key` says which of the data's ids the export has. */
  static async create(job: Job, readResult: ReadResult, key?: 'imdb' | 'goodreads'): Promise<ItemMatcher> {
    const matcher = new ItemMatcher(readResult, key);
    const addItems = (from: number, to: number): void => {
      for (let item = from; item < to; item++) matcher.add(item);
    };
    await forEachChunk(job, readResult.dataset.items.length, addItems, 512);
    return matcher;
  }

  find(work: Work): number | undefined {
    const exactMatch = work.id ? this.byId.get(normalizeId(work.id)) : undefined;
    if (exactMatch !== undefined) return exactMatch;
    const { byItem } = this.readResult.dataset.matrix;
    const getYearGap = ({ year }: Candidate): number =>
      work.year && year ? Math.abs(work.year - year) : 0.5;
    const [best, runnerUp] = work.titles
      .flatMap((title) => this.byName.get(removeSpaces(parseTitle(title).names[0] ?? '')) ?? [])
      // Sites disagree by a year on a film that opened at a festival. A partial title must match the year exactly.
      .filter(
        (match) =>
          getYearGap(match) <= (match.nameType === PARTIAL ? 0 : 1) && this.isCompatible(work, match),
      )
      .sort(
        (a, b) =>
          Number(a.nameType === PARTIAL) - Number(b.nameType === PARTIAL) ||
          getYearGap(a) - getYearGap(b) ||
          a.nameType - b.nameType ||
          getRowLength(byItem, b.item) - getRowLength(byItem, a.item),
      );
    return best?.nameType === PARTIAL && runnerUp && runnerUp.item !== best.item ? undefined : best?.item;
  }

  /** The catalog's medium, where it can be inferred. Catalogs of films end their titles with the year. */
  private get medium(): Work['medium'] | undefined {
    const { matchKeys, dataset } = this.readResult;
    if (this.authors || matchKeys.goodreads) return 'book';
    return matchKeys.imdb || this.datedCount > dataset.items.length / 2 ? 'film' : undefined;
  }

  /** Whether an item of the same name can be the work. A book has an id for each edition, and a film only one. */
  private isCompatible({ medium, id, author }: Work, { item, series }: Candidate): boolean {
    if (medium !== (series ? 'series' : (this.medium ?? medium))) return false;
    if (medium !== 'book') return !id || this.getExternalId(item) === undefined;
    const authors = String(this.authors?.[item] ?? '');
    const surname = normalizeWords(author ?? '')
      .replace(/ (jr|sr|ii|iii)$/, '')
      .split(' ')
      .at(-1);
    return !authors || !surname || normalizeWords(authors).split(' ').includes(surname);
  }

  private getExternalId(item: number): string | undefined {
    const { key, readResult } = this;
    const itemId = readResult.dataset.items[item];
    return (
      key &&
      (readResult.matchKeys[key]?.[item] || (key === 'imdb' && /^tt\d+$/.test(itemId) ? itemId : undefined))
    );
  }

  private add(item: number): void {
    const { dataset, matchKeys } = this.readResult;
    const id = this.getExternalId(item);
    if (id) this.byId.set(normalizeId(id), item);
    const title = dataset.catalog.title?.[item] ?? dataset.items[item];
    const { names, year, series } = parseTitle(title);
    if (year) this.datedCount++;
    const addName = (name: string, nameType: number): void => {
      const key = removeSpaces(name);
      if (!this.byName.has(key)) this.byName.set(key, []);
      this.byName
        .get(key)!
        .push({ item, year: year ?? (Number(matchKeys.year?.[item]) || undefined), series, nameType });
    };
    names.forEach((name, index) => addName(name, index === 0 ? PRIMARY : ALTERNATIVE));
    for (const part of splitTitle(title)) addName(part, PARTIAL);
  }
}
