/** Each item as a tf-idf vector of its words, categories and tags. */
import type { Sparse } from '../../linalg/matrix.ts';
import type { Job } from '../../runtime/job.ts';
import { forEachChunk } from '../../runtime/chunks.ts';
import { splitCategories, type Attribute, type Catalog } from '../dataset.ts';
import { getContentColumns } from './columns.ts';
import { groupByValue, toGroupKey } from './groups.ts';
import { tokenizePhrases, stemWord, tokenize } from './tokenize.ts';

/** The arrays are not in the WebAssembly memory. */
export interface Features {
  /** Items × features, of those that two items share. The most frequent come first. A row's length is at most 1. */
  byItem: Required<Sparse>;
  /** Its transpose. */
  byFeature: Required<Sparse>;
  /** Each feature's display name. */
  names: string[];
}

/** A column's terms together weigh no more than this many, so that a long description does not drown a title. */
const SATURATION_TERM_COUNT = 12;
/** The most terms of one item in one column. */
const MAX_TERMS = 100;
/** The power of the inverse document frequency. */
const IDF_POWER = 0.75;

/** Whether nearly every item has a value of its own, as with a bar code. Two that agree do so by accident. */
function isIdentifierColumn(column: Attribute): boolean {
  if (column.type !== 'categories' || !/^[\d.e+x-]+$/i.test(column.values.find(Boolean) ?? '')) return false;
  const { members } = groupByValue(column);
  return members.filter((items) => items.length === 1).length > column.values.length / 2;
}

interface TermCounts {
  rowOffsets: Uint32Array;
  terms: number[];
  weights: number[];
  /** For each term: how many items have it, and its first spelling. */
  counts: number[];
  names: string[];
}

/** Counts the terms of one cell. */
type Adder = (item: number, text: string) => void;

async function countTerms(job: Job, catalog: Catalog, items: number): Promise<TermCounts> {
  const rowOffsets = new Uint32Array(items + 1);
  const [terms, weights, counts, lastEntries]: number[][] = [[], [], [], []];
  const names: string[] = [];

  function addTerm<Key>(vocabulary: Map<Key, number>, key: Key, name: string): number {
    vocabulary.set(key, names.length);
    counts.push(0);
    lastEntries.push(-1);
    return names.push(name) - 1;
  }

  /** By stem, and by each spelling that has been met. */
  const words = new Map<string, number>();
  function getWordTerm(word: string): number {
    let term = words.get(word);
    if (term === undefined)
      words.set(word, (term = words.get(stemWord(word)) ?? addTerm(words, stemWord(word), word)));
    return term;
  }

  function add(item: number, term: number, weight: number): void {
    // A term that is said n times weighs ∜n.
    if (lastEntries[term] >= rowOffsets[item])
      weights[lastEntries[term]] = (weights[lastEntries[term]] ** 4 + weight ** 4) ** 0.25;
    else {
      lastEntries[term] = terms.push(term) - 1;
      weights.push(weight);
      counts[term]++;
    }
  }

  /** Returns the weight that each term got. */
  function addAll(item: number, cellTerms: number[]): number {
    const weight = Math.min(1, Math.sqrt(SATURATION_TERM_COUNT / cellTerms.length));
    for (let index = 0; index < cellTerms.length; index++) add(item, cellTerms[index], weight);
    return weight;
  }

  const addText: Adder = (item, text) => addAll(item, tokenize(text).slice(0, MAX_TERMS).map(getWordTerm));

  /** In a title, a bigram often names a series or a range. The key is Cantor's pairing of their terms. */
  const bigrams = new Map<number, number>();
  const addTitle: Adder = (item, text) => {
    const spellings: string[] = [];
    const bigramEnds: number[] = [];
    for (const phrase of tokenizePhrases(text)) {
      for (let index = 0; index < phrase.length && spellings.length < MAX_TERMS; index++) {
        if (index > 0) bigramEnds.push(spellings.length);
        spellings.push(phrase[index]);
      }
    }
    const cellTerms = spellings.map(getWordTerm);
    const weight = addAll(item, cellTerms);
    for (const index of bigramEnds) {
      const sum = cellTerms[index - 1] + cellTerms[index];
      const key = (sum * (sum + 1)) / 2 + cellTerms[index];
      add(
        item,
        bigrams.get(key) ?? addTerm(bigrams, key, `${spellings[index - 1]} ${spellings[index]}`),
        weight,
      );
    }
  };

  /** Each column has categories of its own, and few different cells. */
  function createCategoryAdder(): Adder {
    const [categories, cells] = [new Map<string, number>(), new Map<string, number[]>()];
    const getCategoryTerm = (name: string): number =>
      categories.get(toGroupKey(name)) ?? addTerm(categories, toGroupKey(name), name);
    return (item, text) => {
      if (!cells.has(text))
        cells.set(text, splitCategories(text).filter(Boolean).slice(0, MAX_TERMS).map(getCategoryTerm));
      addAll(item, cells.get(text)!);
    };
  }

  const columns = getContentColumns(catalog).filter((column) => !isIdentifierColumn(column));
  const adders = columns.map(({ type, values }) =>
    values === catalog.title ? addTitle : type === 'text' ? addText : createCategoryAdder(),
  );
  const step = (from: number, to: number): void => {
    for (let item = from; item < to; rowOffsets[++item] = terms.length) {
      for (let k = 0; k < columns.length; k++) {
        const text = columns[k].values[item] as string | undefined;
        if (text) adders[k](item, text);
      }
    }
  };
  await forEachChunk(job, items, step, 256);
  return { rowOffsets, terms, weights, counts, names };
}

/** The transpose, whose rows are sorted. Serving has no kernel for it. */
function transposeOnHost({ rows, columns, rowOffsets, indices, values }: Required<Sparse>): Required<Sparse> {
  const transposed = {
    rows: columns,
    columns: rows,
    rowOffsets: new Uint32Array(columns + 1),
    indices: new Uint32Array(rowOffsets[rows]),
    values: new Float32Array(rowOffsets[rows]),
  };
  for (let entry = 0; entry < rowOffsets[rows]; entry++) transposed.rowOffsets[indices[entry] + 1]++;
  for (let column = 0; column < columns; column++)
    transposed.rowOffsets[column + 1] += transposed.rowOffsets[column];
  const next = transposed.rowOffsets.slice();
  for (let row = 0; row < rows; row++) {
    for (let entry = rowOffsets[row]; entry < rowOffsets[row + 1]; entry++) {
      const offset = next[indices[entry]]++;
      transposed.indices[offset] = row;
      transposed.values[offset] = values[entry];
    }
  }
  return transposed;
}

async function weighTerms(
  job: Job,
  { rowOffsets, terms, weights, counts, names }: TermCounts,
): Promise<Features> {
  const items = rowOffsets.length - 1;
  const sharedTerms: number[] = [];
  counts.forEach((count, term) => count > 1 && sharedTerms.push(term));
  sharedTerms.sort((a, b) => counts[b] - counts[a] || a - b);
  const features = new Int32Array(counts.length).fill(-1);
  sharedTerms.forEach((term, feature) => (features[term] = feature));
  const idfs = counts.map((count) => (1 + Math.log(items / count)) ** IDF_POWER);
  const unsorted = {
    rows: items,
    columns: sharedTerms.length,
    rowOffsets: new Uint32Array(items + 1),
    indices: new Uint32Array(terms.length),
    values: new Float32Array(terms.length),
  };
  const norms = new Float64Array(items).map((_, item) => {
    let square = 0;
    for (let index = rowOffsets[item]; index < rowOffsets[item + 1]; index++)
      square += (weights[index] * idfs[terms[index]]) ** 2;
    return Math.sqrt(square);
  });
  // An item of few words is not stretched to full length, or one shared word would make it a close match.
  const meanLength = norms.reduce((sum, length) => sum + length, 0) / norms.filter(Boolean).length;
  let size = 0;
  await forEachChunk(job, items, (from, to) => {
    for (let item = from; item < to; unsorted.rowOffsets[++item] = size) {
      for (let index = rowOffsets[item]; index < rowOffsets[item + 1]; index++) {
        if (features[terms[index]] < 0) continue;
        unsorted.indices[size] = features[terms[index]];
        unsorted.values[size++] = (weights[index] * idfs[terms[index]]) / Math.max(norms[item], meanLength);
      }
    }
  });
  const byFeature = transposeOnHost(unsorted);
  await job.yieldControl();
  return { byItem: transposeOnHost(byFeature), byFeature, names: sharedTerms.map((term) => names[term]) };
}

const cache = new WeakMap<Catalog, Features>();

/** They follow from the catalog alone, so they are made when first needed and no file holds them. */
export async function getFeatures(job: Job, catalog: Catalog, items: number): Promise<Features> {
  if (!cache.has(catalog)) cache.set(catalog, await weighTerms(job, await countTerms(job, catalog, items)));
  return cache.get(catalog)!;
}

/** The cosine of two items. `visit` is told what each shared feature adds to it. */
export function computeFeatureCosine(
  { byItem: { rowOffsets, indices, values } }: Features,
  first: number,
  second: number,
  visit?: (feature: number, product: number) => void,
): number {
  let sum = 0;
  for (
    let a = rowOffsets[first], b = rowOffsets[second];
    a < rowOffsets[first + 1] && b < rowOffsets[second + 1];
  ) {
    if (indices[a] < indices[b]) a++;
    else if (indices[a] > indices[b]) b++;
    else {
      visit?.(indices[a], values[a] * values[b]);
      sum += values[a++] * values[b++];
    }
  }
  return sum;
}

/** Up to `count` words and categories that two items share, by descending weight. */
export function findSharedTerms(features: Features, first: number, second: number, count = 3): string[] {
  const matches: [name: string, product: number][] = [];
  computeFeatureCosine(features, first, second, (feature, product) =>
    matches.push([features.names[feature], product]),
  );
  const names = matches.sort((a, b) => b[1] - a[1]).map(([name]) => name);
  const keys = names.map((name) => ` ${toGroupKey(name)} `);
  // Neither the same word twice, nor one that is part of another name.
  const isNew = (_: string, index: number): boolean =>
    keys.every((other, k) => (other === keys[index] ? k >= index : !other.includes(keys[index])));
  return names.filter(isNew).slice(0, count);
}
