import { existsSync } from 'node:fs';
import { resolve } from 'node:path';

const root = resolve(import.meta.dirname, '../..');
const dataDirectory = resolve(root, process.env.COVAREC_DATA ?? '../shared/data');

/** Whether the real data sets are here. Tests that need them skip otherwise. */
export const hasData = existsSync(dataDirectory);
if (!hasData && process.env.COVAREC_NO_SKIP)
  throw new Error(`No data sets in ${dataDirectory}; set COVAREC_DATA.`);

/** Options of a test or suite that reads the real data sets. */
export const REAL_DATA = { tags: ['slow'], skip: !hasData };

export const resolveDataPath = (name) => resolve(dataDirectory, name);
export const resolveFixturePath = (name) => resolve(root, 'test/fixtures', name);
export const samplePaths = ['ratings.csv', 'films.csv'].map((name) => resolve(root, 'public/sample', name));

export const FILMTRUST = resolveDataPath('filmtrust/ratings.txt');
export const CIAO = resolveDataPath('ciao/ratings.csv');
export const MOVIELENS = resolveDataPath('movielens-small/ratings.csv');
