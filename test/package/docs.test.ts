/**
 * Runs each document's examples in order, in a folder with the sample: `js` blocks as modules, each line of `sh`
 * blocks, and the lines of `console` blocks that can. The others are checked in console.test.ts, and those for a browser
 * run in e2e/embed-docs.spec.ts.
 *
 * @module-tag slow
 */
import { cpSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { csvFormat, csvParse } from 'd3-dsv';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { createWorkbook, createZip } from '../io/support.ts';
import {
  addSample,
  commandsOf,
  documents,
  firstManual,
  install,
  pack,
  ROOT,
  runsAlone,
  shell,
  tempFolder,
  whileServing,
} from './consumer.ts';

let project;
beforeAll(async () => {
  project = tempFolder();
  await install(project, await pack(project));
});
afterAll(() => rmSync(project, { recursive: true }));

function listExamples({ mark, language, code }) {
  if (mark) return [];
  if (language === 'js') return [{ script: code }];
  return commandsOf(code)
    .filter((line) => language === 'sh' || (language === 'console' && runsAlone(line)))
    .map((line) => ({ line }));
}

/** What the examples name besides the sample. */
function addExports(directory) {
  const lines = Array.from({ length: 200 }, (_, n) => [
    `${n % 40}`,
    `A${n % 20}`,
    n % 9 ? `SKU${n % 23}` : 'POSTAGE',
  ]);
  writeFileSync(
    join(directory, 'orders.xlsx'),
    createWorkbook({ Orders: [['InvoiceNo', 'Account', 'StockCode'], ...lines] }),
  );
  const diary = 'Date,Name,Year,Letterboxd URI,Rating\n2020-01-01,Toy Story,1995,,5\n';
  writeFileSync(join(directory, 'letterboxd.zip'), createZip({ 'ratings.csv': diary }));
  const factors = Array.from(
    { length: 20 },
    (_, n) => `${n + 1},9,true,false,0.1,1,1,5,${n / 20},${n % 3}\n`,
  );
  const header = 'item,raters,implicitPrefs,nonnegative,regParam,alpha,lowest,highest,f0,f1\n';
  mkdirSync(join(directory, 'factors'));
  writeFileSync(join(directory, 'factors/part-0.csv'), header + factors.join(''));
  for (const name of ['examples/node', 'public/sample'])
    cpSync(join(ROOT, name), join(directory, name), { recursive: true });
}

/**
 * Shrinks the sample in `directory` to 200 films, and to every fourth user and each whose id is in `code`. Most examples
 * fit `auto`, which takes seconds on the whole sample.
 */
function shrinkSample(directory, code) {
  const rewriteRows = (name, selectRows) => {
    const rows = csvParse(readFileSync(join(directory, name), 'utf8'));
    writeFileSync(join(directory, name), `${csvFormat(selectRows(rows), rows.columns)}\n`);
  };
  const keepFilms = (rows) => rows.filter(({ item }) => item <= 200);
  const keepUsers = (rows, column) => {
    const ids = [...new Set(rows.map((row) => row[column]))];
    const retained = new Set(ids.filter((id, index) => index % 4 === 0 || code.includes(id)));
    return rows.filter((row) => retained.has(row[column]));
  };
  rewriteRows('films.csv', keepFilms);
  rewriteRows('ratings.csv', (rows) => keepUsers(keepFilms(rows), 'user'));
  rewriteRows('orders.csv', (rows) => keepUsers(rows, 'customer_id'));
}

const pages = [...documents(), ...firstManual()]
  .map(({ path, blocks }) => ({ path, examples: blocks.flatMap(listExamples) }))
  .filter(({ examples }) => examples.length > 0);

test('examples are found', () => {
  expect(pages.map(({ path }) => path)).toEqual(
    expect.arrayContaining([
      'docs/command.md',
      'docs/library.md',
      'docs/shop.md',
      'docs/spark.md',
      'examples/README.md',
      '0.1/docs/library.md',
    ]),
  );
});

test('no block is in a language that nothing runs', () => {
  const run = ['js', 'sh', 'html', 'tsx', 'vue'];
  // `console` is for commands that need more than the package, and `text` is no code.
  const known = [...run, 'console', 'text'];
  for (const { path, blocks } of documents())
    for (const { language } of blocks)
      // test/pipeline/extensibility.test.ts runs the `ts` blocks of architecture.md.
      expect(path.endsWith('architecture.md') ? [...known, 'ts'] : known, path).toContain(language);
});

test.each(pages)('$path', async ({ path, examples }) => {
  const directory = join(project, path.replace(/\W/g, '-'));
  mkdirSync(directory);
  addSample(directory);
  if (path !== 'README.md') shrinkSample(directory, JSON.stringify(examples));
  addExports(directory);
  for (const { script, line = 'node example.js' } of examples) {
    if (script) writeFileSync(join(directory, 'example.js'), script);
    // npx would find the same file, but takes longer to start than most examples take to run.
    const command = line.replace(/(^|\| *)(npx )?covarec\b/g, '$1../node_modules/.bin/covarec');
    if (/^(npx )?covarec( serve)?( --port \d+)? *(#.*)?$/.test(line))
      await whileServing(command, directory, async (url) => expect((await fetch(url)).ok).toBe(true));
    // Port 0 is any free one.
    else if (line.startsWith('node examples/node/server.js'))
      await whileServing(`${command} 0`, directory, async (url) =>
        expect(await (await fetch(`${url}?item=COF-108`)).json()).toHaveLength(10),
      );
    else await expect(shell(command, directory), script ?? line).resolves.toBeTypeOf('string');
  }
});
