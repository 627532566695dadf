import { randomLcg, randomLogNormal, randomNormal } from 'd3-random';
import { drawWith } from './draw.ts';
import type { Film } from './films.ts';

export interface SimulatedRating {
  viewer: string;
  /** A position in the list of films. */
  film: number;
  stars: number;
  /** Seconds since 1970. */
  time: number;
}

interface Taste {
  genres: Map<string, number>;
  directors: Set<string>;
  era: number;
  /** How strongly fame draws this viewer: the power of it in a film's odds. */
  mainstreamnessQuantiles: number;
}

/** Kinds of viewer: how common each is, and how much it likes each genre. */
const CIRCLES: [share: number, likes: Record<string, number>][] = [
  [12, { Animation: 1, Family: 0.2 }],
  [11, { 'Science Fiction': 1 }],
  [10, { Horror: 1.05, Thriller: 0.2 }],
  [9, { Romance: 1.15, Musical: 0.5 }],
  [8, { Superhero: 1.1, Action: 0.25 }],
  [8, { Fantasy: 0.75, Adventure: 0.35, Animation: -0.4 }],
  [8, { Thriller: 1 }],
  [7, { Action: 0.9 }],
  [7, { Comedy: 0.9 }],
  [7, { Drama: 0.6, 'True Story': 0.5 }],
  [4, { Period: 0.75, Drama: 0.25 }],
  [4, { Western: 1.35, Period: 0.2 }],
  [3, { Musical: 1.3 }],
  [2, { Documentary: 1.5, 'True Story': 0.5 }],
];

const MOODS =
  `amber bold breezy bright brisk calm cheery clever cosmic cozy curious dapper daring dreamy eager fancy
  gentle golden happy hazel jolly keen lively lucky mellow merry misty nimble plucky polite quiet rosy rustic silver
  sleepy snowy sunny swift velvet witty`.split(/\s+/);
const ANIMALS =
  `alpaca badger beaver bison crane dolphin falcon ferret finch fox gecko hare hedgehog heron ibis koala
  lark lemur llama lynx marmot moose newt orca otter owl panda pelican penguin puffin quail raven robin seal sparrow
  tiger toucan walrus wombat wren`.split(/\s+/);

const DAY = 86_400;
const FIRST_DAY = Date.UTC(2021, 0, 1) / 1000;
/** The log of how much likelier a viewer is to watch a film of appeal 1 than one of appeal 0. */
const CHOOSINESS = 4.2;

const random = randomLcg(2018);
const normal = randomNormal.source(random)();
const historyLength = randomLogNormal.source(random)(Math.log(18.5), 0.68);
const draw = drawWith(random);

/** About 1 for a film in a viewer's main genre, and about 0 for one that means nothing to them. */
function appeal(film: Film, taste: Taste): number {
  const genre = film.genres.reduce((sum, name) => sum + (taste.genres.get(name) ?? 0), 0);
  const director = film.director && taste.directors.has(film.director) ? 0.55 : 0;
  const era = 0.35 * Math.exp(-(((film.year - taste.era) / 12) ** 2));
  return Math.min(genre, 1.4) + director + era;
}

function inventTaste(films: Film[]): Taste {
  const genres = new Map<string, number>();
  const strengths = [1, 0.3 + 0.45 * random()];
  draw(CIRCLES, 2, ([share]) => share).forEach(([, likes], place) => {
    for (const [name, liking] of Object.entries(likes))
      genres.set(name, (genres.get(name) ?? 0) + strengths[place] * liking);
  });
  const era = 2010 - 45 * random() ** 2;
  const taste = { genres, era, directors: new Set<string>(), mainstreamnessQuantiles: 0.75 + 0.9 * random() };
  for (const { director } of watch(films, taste, 2)) if (director) taste.directors.add(director);
  return taste;
}

function watch(films: Film[], taste: Taste, count: number): Film[] {
  return draw(
    films,
    count,
    (film) => film.fame ** taste.mainstreamnessQuantiles * Math.exp(CHOOSINESS * appeal(film, taste)),
  );
}

function simulateViewer(viewer: string, films: Film[]): SimulatedRating[] {
  const taste = inventTaste(films);
  const generosity = 2.65 + 0.3 * normal();
  const joined = FIRST_DAY + 730 * DAY * random();
  return watch(films, taste, Math.max(5, Math.round(historyLength()))).map((film) => {
    const opinion = generosity + appeal(film, taste) + 0.42 * (film.quality - 7) + 0.42 * normal();
    const stars = Math.min(5, Math.max(0.5, Math.round(2 * opinion) / 2));
    return { viewer, film: films.indexOf(film), stars, time: Math.round(joined + 700 * DAY * random()) };
  });
}

/** Made-up viewers, each with a taste in genres, directors and era. */
export function simulateRatings(viewers: number, films: Film[]): SimulatedRating[] {
  const names = MOODS.flatMap((mood) => ANIMALS.map((animal) => `${mood}-${animal}`));
  return draw(names, viewers, () => 1)
    .sort()
    .flatMap((name) => simulateViewer(name, films).sort((a, b) => a.time - b.time));
}
