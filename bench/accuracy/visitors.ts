// How well new visitors are served.
import { randomLcg } from 'd3-random';
import {
  evaluateLists,
  readRatings,
  train,
  type Item,
  type RatingRecord,
  type Ratings,
  type Recommendation,
  type TrainOptions,
} from '../../src/index.ts';

const GROUPS = 5;

/**
 * Hides a tenth of everyone's ratings. Returns the NDCG@20 of users whom the model was trained on, and that of the same
 * users as visitors of a model trained without their group.
 */
export async function asVisitors(
  ratings: Ratings,
  options: TrainOptions,
): Promise<{ trained: number; visiting: number }> {
  const random = randomLcg(1);
  const users = (await ratings.findUsers('', { count: ratings.summary.users })).map(({ user }) => user);
  const hidden: RatingRecord[] = [];
  const histories: RatingRecord[][] = [];
  for (const [index, user] of users.entries()) {
    histories.push([]);
    for (const { item, rating = 1 } of await ratings.history(user)) {
      if (random() < 0.1 && histories[index].length > 0) hidden.push({ user, item });
      else histories[index].push({ user, item, rating });
    }
  }

  const [own, visiting] = [0, 1].map(() => new Map<string, Recommendation[]>());
  // The last round leaves out nobody.
  for (let group = 0; group <= GROUPS; group++) {
    const part = await readRatings(histories.filter((_, index) => index % GROUPS !== group).flat());
    const model = await train(part, options);
    const listOptions = { count: 20 };
    for (const [index, user] of users.entries()) {
      if (group === GROUPS) own.set(user, await model.recommend(user, listOptions));
      if (index % GROUPS !== group) continue;
      visiting.set(
        user,
        await model.recommendFor(
          histories[index].map(({ item, rating }) => ({ item, rating })),
          { ...listOptions, onUnknown() {} },
        ),
      );
    }
    await Promise.all([model.dispose(), part.dispose()]);
  }
  const test = await readRatings(hidden);
  return {
    trained: (await evaluateLists(own, test)).ndcg,
    visiting: (await evaluateLists(visiting, test)).ndcg,
  };
}

/** For each genre: its share of the top 10 of visitors who liked five random films of its 30 most rated. */
export async function genreShares(
  ratings: Ratings,
  options: TrainOptions,
  genres: string[],
  visitors = 100,
): Promise<number[]> {
  const random = randomLcg(1);
  const model = await train(ratings, options);
  const films = await ratings.findItems('', { count: ratings.summary.items });
  const isOf = ({ category = '' }: Item, genre: string): boolean => category.split('|').includes(genre);
  const shares = [];
  for (const genre of genres) {
    const mostRated = films
      .filter((film) => isOf(film, genre))
      .slice(0, 30)
      .map(({ item }) => item);
    let matches = 0;
    for (let visitor = 0; visitor < visitors; visitor++) {
      const left = [...mostRated];
      const liked = Array.from({ length: 5 }, () => left.splice(Math.floor(random() * left.length), 1)[0]);
      matches += (await model.recommendFor(liked)).filter((film) => isOf(film, genre)).length;
    }
    shares.push(matches / visitors / 10);
  }
  await model.dispose();
  return shares;
}
