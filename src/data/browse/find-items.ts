import { getRowLength } from '../../linalg/matrix.ts';
import type { Job } from '../../runtime/job.ts';
import type { Item } from '../../types/common.ts';
import { getAllItems, getNamedColumns, type ItemTable } from '../catalog/columns.ts';
import { describeItem, type Dataset } from '../dataset.ts';
import { selectTopIndices } from './search.ts';
import { parseTitle, removeSpaces, normalizeWords } from './titles.ts';

/** Every item, cold ones included, and its searchable words, which are computed on the first search. */
interface SearchIndex extends ItemTable {
  /** Of its title and id. */
  names: string[];
  /** Of those and its categories, such as its author or brand. */
  facts: string[];
}

const searchIndexes = new WeakMap<Dataset, SearchIndex>();

export async function findItems(
  job: Job,
  dataset: Dataset,
  text: string,
  count: number,
): Promise<(Item & { ratings: number })[]> {
  if (!searchIndexes.has(dataset))
    searchIndexes.set(dataset, { ...getAllItems(dataset), names: [], facts: [] });
  const searchIndex = searchIndexes.get(dataset)!;
  const { items, catalog, names, facts } = searchIndex;
  const categories = getNamedColumns(catalog).filter(({ type }) => type === 'categories');
  const countRatings = (index: number): number =>
    index < dataset.items.length ? getRowLength(dataset.matrix.byItem, index) : 0;
  const query = text.trim();
  const phrase = normalizeWords(query);
  const [parts, joined] = [phrase.split(' '), removeSpaces(phrase)];
  const prefixes = parts.map((part) => ` ${part}`);
  const getMatchTier = (index: number): number => {
    const [id, title] = [items[index], catalog.title?.[index] ?? ''];
    // A number that is typed is likelier part of a title than the id of an item that has one.
    const hasNumericId = title && /^\d+$/.test(id);
    if (!query) return 6;
    if (id === query && !hasNumericId) return 6;
    if (!phrase) return Number(id.includes(query) || title.includes(query));
    const itemText = (names[index] ??= ` ${normalizeWords(hasNumericId ? title : `${title} ${id}`)}`);
    const matchesAllWords = prefixes.every((prefix) => itemText.includes(prefix));
    if (matchesAllWords || removeSpaces(itemText).includes(joined)) {
      const [name = ''] = parseTitle(title || id).names;
      const spellings = [name, name.replace(/^(the|an?) /, '')].map(removeSpaces);
      if (spellings.includes(joined)) return 5;
      if (spellings.some((spelling) => spelling.startsWith(joined))) return 4;
      if (matchesAllWords) return 3;
    }
    if (id === query) return 2.5;
    const fullText = (facts[index] ??=
      `${itemText} ${normalizeWords(categories.map(({ values }) => values[index]).join(' '))}`);
    return prefixes.every((prefix) => fullText.includes(prefix))
      ? 2
      : Number(parts.every((part) => fullText.includes(part)) || removeSpaces(itemText).includes(joined));
  };
  const results = await selectTopIndices(job, items.length, count, (index) => {
    const tier = getMatchTier(index);
    return tier && tier * 2 ** 32 + countRatings(index);
  });
  return results.map((index) => ({ ...describeItem(searchIndex, index), ratings: countRatings(index) }));
}
