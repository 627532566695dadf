// Trains LIBMF and prints its time and accuracy. The ratings reach it as one native array, not as objects.
import { execSync } from 'node:child_process';
import { mkdirSync, readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { availableParallelism } from 'node:os';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { cachedFile } from '../cache.ts';
import { rmse, unpack } from '../data/hidden.ts';
import { Triples } from '../data/triples.ts';
import { time } from '../timing.ts';

const PACKAGE = 'libmf@0.2.0';

const folder = cachedFile(PACKAGE, (cwd) => {
  mkdirSync(cwd);
  execSync(`npm install --prefix . --ignore-scripts --silent ${PACKAGE}`, { cwd });
});
const koffi = createRequire(join(folder, 'package.json'))('koffi');
const { default: ffi, MfModel } = await import(
  pathToFileURL(join(folder, 'node_modules/libmf/src/ffi.js')).href
);

const { train, test, settings } = JSON.parse(process.argv[2]);
const ratings = Triples.load(train);
const hidden = unpack(new Uint8Array(readFileSync(test)).buffer);

let [users, items, lowest, highest] = [0, 0, Infinity, -Infinity];
for (let row = 0; row < ratings.length; row++) {
  const [user, item, rating] = [ratings.user(row), ratings.item(row), ratings.rating(row)];
  [users, items] = [Math.max(users, user + 1), Math.max(items, item + 1)];
  [lowest, highest] = [Math.min(lowest, rating), Math.max(highest, rating)];
}

const problem = { m: users, n: items, nnz: ratings.length, r: ratings.words };
const parameters = {
  ...ffi.mf_get_default_param(),
  nr_threads: availableParallelism(),
  quiet: true,
  copy_data: false,
  ...settings,
};
const { ms, value: pointer } = await time(() => ffi.mf_train(problem, parameters));

const { k: rank, p, q } = koffi.decode(pointer, MfModel);
const userVectors: Float32Array = koffi.decode(p, 'float', users * rank);
const itemVectors: Float32Array = koffi.decode(q, 'float', items * rank);

function score(user: number, item: number): number {
  let sum = 0;
  for (let k = 0; k < rank; k++) sum += userVectors[user * rank + k] * itemVectors[item * rank + k];
  return sum;
}

const accuracy = rmse(hidden, ({ user, item }) => Math.min(highest, Math.max(lowest, score(user, item))));
console.log(JSON.stringify({ ms, accuracy }));
