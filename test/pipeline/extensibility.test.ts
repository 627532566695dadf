// Adds the examples of docs/architecture.md to the engine, each as one file and one registry entry, and uses them.
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, dirname, join, resolve } from 'node:path';
import { build } from 'rolldown';
import { beforeAll, describe, expect, onTestFinished, test, vi } from 'vitest';
import { evaluate, readRatings, train } from '../../src/index.ts';
import { getItemIds } from '../support/ratings.ts';
import { encodeCsv, simulateShop } from '../support/shop.ts';

const architecture = readFileSync('docs/architecture.md', 'utf8');
const { orders, products } = simulateShop();
const sources = [encodeCsv(orders), encodeCsv(products)];
const countRaters = (id) => orders.filter(({ item }) => item === id).length;
const HISTORY = ['i5', 'i9', 'i13'];
const FULL_RANKING = { count: 1000, collapseVariants: false };

/** Returns the library with a worker that also has the documented example in the file `path`. */
async function importExtendedLibrary(path) {
  const pattern = `add the line \`([^\`]+)\`[^\`]*\`\`\`ts\\n// ${path}\\n([^\`]+)`;
  const [, entry, code] = new RegExp(pattern).exec(architecture);
  const importLine = `import { ${/export const (\w+)/.exec(code)[1]} } from './${basename(path)}';\n`;
  const registryPath = resolve(dirname(path), 'registry.ts');
  const { output } = await build({
    input: 'src/worker/main.node.ts',
    platform: 'node',
    moduleTypes: { '.wasm': 'binary' },
    transform: { define: { 'import.meta': '{}' } },
    output: { format: 'cjs', codeSplitting: false },
    write: false,
    plugins: [
      {
        name: 'add-example',
        resolveId: (id, importer) =>
          importer === registryPath && id === `./${basename(path)}` ? resolve(path) : null,
        load(id) {
          if (id === registryPath) return importLine + readFileSync(id, 'utf8').replace('= [', `= [${entry}`);
          return id === resolve(path) ? code : null;
        },
      },
    ],
  });
  vi.resetModules();
  vi.doMock('../../build/worker.node.text.js', () => ({ default: output[0].code }));
  return import('../../src/index.ts');
}

let baseline;
beforeAll(async () => {
  baseline = await train(await readRatings(sources), { method: 'ease' });
});

describe('a new feature extractor', () => {
  let library, model;
  beforeAll(async () => {
    library = await importExtendedLibrary('src/pipeline/features/popularity.ts');
    model = await library.train(await library.readRatings(sources), { method: 'ease' });
  });

  test.each([
    ['recommendFor', HISTORY],
    ['recommend', 'u3'],
    ['similarItems', 'i5'],
  ])('reorders the top 100 candidates of %s by its weighted feature', async (method, query) => {
    const candidates = (await baseline[method](query, FULL_RANKING)).slice(0, 100);
    const expected = candidates
      .map(({ item, score }) => ({ item, score: score - 0.1 * Math.log1p(countRaters(item)) }))
      .sort((a, b) => b.score - a.score)
      .slice(0, 10);
    const actual = await model[method](query, { collapseVariants: false });
    expect(actual).toMatchObject(
      expected.map(({ item, score }) => ({ item, score: expect.closeTo(score, 5) })),
    );
    expect(getItemIds(actual).sort()).not.toEqual(getItemIds(candidates.slice(0, 10)).sort());
  });

  test("changes everyone's lists and their evaluation", async () => {
    const { users, items, indices } = await model.recommendAll();
    const firstList = Array.from(indices.subarray(0, 10), (item) => items[item]);
    expect(firstList).toEqual(getItemIds(await model.recommend(users[0])));
    const options = { method: 'ease', split: 'holdout' };
    const actual = await library.evaluate(await library.readRatings(sources), options);
    expect(actual.popularShare).toBeLessThan(
      (await evaluate(await readRatings(sources), options)).popularShare / 2,
    );
  });
});

describe('a new re-ranker', () => {
  const maxRaters = 12;
  const isRare = (item) => countRaters(item) <= maxRaters;
  let library, model;
  beforeAll(async () => {
    library = await importExtendedLibrary('src/pipeline/rerankers/max-raters.ts');
    model = await library.train(await library.readRatings(sources), { method: 'ease' });
  });

  test('changes nothing without its option, and validates it', async () => {
    expect(await model.recommendAll()).toEqual(await baseline.recommendAll());
    await expect(model.recommendFor(HISTORY, { maxRaters: -1 })).rejects.toThrow(/maxRaters must be/);
  });

  test.each([0, 6, maxRaters, 1000])('gets lists that are refilled from any depth: %i', async (limit) => {
    const ranking = await baseline.recommendFor(HISTORY, FULL_RANKING);
    expect(
      await model.recommendFor(HISTORY, { maxRaters: limit, count: 3, collapseVariants: false }),
    ).toEqual(ranking.filter(({ item }) => countRaters(item) <= limit).slice(0, 3));
  });

  test('holds together with pin, maxPer, variants, diversity and steering', async () => {
    const getProduct = (id) => products.find(({ item }) => item === id);
    const pinned = products.find(({ item, parent }) => countRaters(item) > 0 && isRare(item) && !parent).item;
    const [bestSeller] = await model.popularItems();
    const rules = { pin: [bestSeller, pinned], maxPer: { brand: 2 }, diversity: 0.3, penalizedShare: 1 };
    const { users, items, indices, lengths } = await model.recommendAll({ ...rules, maxRaters, count: 5 });
    expect([...lengths]).toEqual(users.map(() => 5));
    for (const [row, user] of users.entries()) {
      const list = Array.from(indices.subarray(5 * row, 5 * row + 5), (item) => items[item]);
      const brands = list.flatMap((item) => getProduct(item).brand ?? []);
      expect(list.filter(isRare)).toEqual(list);
      expect(list[0] === pinned).toBe(!orders.some((order) => order.user === user && order.item === pinned));
      expect(brands.filter((brand) => brands.filter((other) => other === brand).length > 2)).toEqual([]);
      expect(new Set(list.map((item) => getProduct(item).parent ?? item)).size).toBe(5);
    }
  });

  test('is a flag of the command', async () => {
    const printJson = vi.fn();
    vi.doMock('../../src/cli/terminal.ts', async (importOriginal) => ({
      ...(await importOriginal()),
      printJson,
    }));
    const { runProgram } = await import('../../src/cli/program.ts');
    const directory = mkdtempSync(join(tmpdir(), 'covarec-'));
    onTestFinished(() => rmSync(directory, { recursive: true }));
    const path = join(directory, 'shop.covarec');
    writeFileSync(path, await model.save({ includeUsers: true }));
    const args = ['recommend', path, '--user', 'u3', '--max-raters', `${maxRaters}`, '--json'];
    await runProgram(args, await library.describeOptions());
    const expected = await model.recommend('u3', { maxRaters });
    expect(expected).not.toEqual(await model.recommend('u3'));
    expect(printJson.mock.calls).toEqual([[expected]]);
  });
});
