// Writes public/sample: simulated viewers rating real films. Every run gives the same files.
import { mkdirSync, writeFileSync } from 'node:fs';
import { toCsv } from '../src/csv.ts';
import { loadFilms, SOURCE } from './sample/films.ts';
import { simulateRatings } from './sample/viewers.ts';

const VIEWERS = 1500;
const FILMS = 2350;

const CREDIT = `The viewers in ratings.csv, their ratings and their times are simulated. No real person is among them.

The titles, years and genres in films.csv come from movies.json in ${SOURCE}
(https://github.com/vega/vega-datasets; the package is under the BSD 3-Clause license, and names no separate
terms for this file). Centuries and accents were repaired and genres renamed. The Animation genre is model-labelled.

The shop in orders.csv and products.csv is simulated too: its customers, orders, products and brands are all made up.

"npm run sample" makes these files again.
`;

const films = loadFilms(FILMS);
const ratings = simulateRatings(VIEWERS, films);
const rated = [...new Set(ratings.map(({ film }) => film))].sort((a, b) => a - b);
const idOf = new Map(rated.map((film, place) => [film, place + 1]));

const folder = new URL('../public/sample/', import.meta.url);
const write = (name: string, text: string): void => writeFileSync(new URL(name, folder), text);
mkdirSync(folder, { recursive: true });
write('CREDIT.txt', CREDIT);
write(
  'ratings.csv',
  toCsv([
    ['user', 'item', 'rating', 'timestamp'],
    ...ratings.map(({ viewer, film, stars, time }) => [viewer, idOf.get(film), stars, time]),
  ]),
);
write(
  'films.csv',
  toCsv([
    ['item', 'title', 'genres'],
    ...rated.map((film) => {
      const { title, year, genres } = films[film];
      return [idOf.get(film), `${title} (${year})`, genres.join('|')];
    }),
  ]),
);
console.log(`${VIEWERS} viewers, ${rated.length} films, ${ratings.length} ratings`);
