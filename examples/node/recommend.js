// node recommend.js ratings.csv [titles.csv]
// Trains, saves the model as a site would get it, and serves a new visitor from that.
import { loadModel, readRatings, train } from 'covarec';

const ratings = await readRatings(process.argv.slice(2));
const trained = await train(ratings, { method: 'wrmf' });
const bytes = await trained.save();
const model = await loadModel(bytes);
console.log(`The model takes ${Math.ceil(bytes.length / 1000)} kB.`, ...model.info.notes);

const [liked] = await model.recommendFor([], { count: 1 });
console.log(`For someone who likes ${liked.title ?? liked.item}:`);
for (const { item, title = item } of await model.recommendFor([liked.item], { count: 5 }))
  console.log(`  ${title}`);
