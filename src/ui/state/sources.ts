import { type DataSet, fromUrls } from './kept/data-set.ts';

const sample = (id: string, name: string, credit: string, files: string[]): DataSet => ({
  ...fromUrls(files.map((file) => new URL(`sample/${file}`, document.baseURI).href)),
  id,
  name,
  credit,
});

export const SAMPLE = sample('sample', 'Sample', 'Simulated viewers, real film titles', [
  'ratings.csv',
  'films.csv',
]);

/** They come with the page, so their files are never stored. */
export const SAMPLES: DataSet[] = [
  { ...SAMPLE, about: 'Film ratings: the data that this page starts with' },
  {
    ...sample('shop', 'Shop sample', 'A simulated shop', ['orders.csv', 'products.csv']),
    about: 'Orders, with a catalog of prices and stock',
  },
];

export const sampleWith = (id: string): DataSet | undefined => SAMPLES.find((set) => set.id === id);

const GOODBOOKS =
  'https://raw.githubusercontent.com/zygmuntz/goodbooks-10k/6dd165b555a7b47b2dd36743a425776e641ff50c/';

export const PUBLIC_DATA: DataSet[] = [
  {
    ...fromUrls(['https://guoguibing.github.io/librec/datasets/filmtrust.zip']),
    name: 'FilmTrust',
    credit: 'Guo, Zhang and Yorke-Smith, 2013',
    about: '35,000 film ratings, without titles',
  },
  {
    ...fromUrls([`${GOODBOOKS}ratings.csv`, `${GOODBOOKS}books.csv`]),
    name: 'goodbooks-10k',
    credit: 'Zygmunt Zając, CC BY-SA 4.0',
    about: '6 million book ratings, with titles; a large download',
  },
];
