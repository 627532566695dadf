// @module-tag slow
import { beforeAll, expect, test } from 'vitest';
import { compare, evaluate, readRatings, train } from '../../src/index.ts';
import { DAY, simulateLog, START } from '../evaluation/support.ts';
import { simulateClicks } from '../evaluation/visitors.ts';
import { samplePaths } from '../support/data.ts';
import { getErrorMessage, getJsonOutput, getOutput, runCommand, writeScratchFile } from './support.ts';

const args = (flags) => ['evaluate', samplePaths[0], ...flags.split(' ')];
let ratings;

beforeAll(async () => {
  ratings = await readRatings(samplePaths[0]);
});

test('prints what the library returns, as JSON or as a table', async () => {
  const expected = await evaluate(ratings, { folds: 3, count: 5, rank: 8 });
  expect(await getJsonOutput(args('--folds 3 --count 5 --rank 8'))).toEqual(expected);
  const recall = [expected, expected.spread].map(({ recall }) => (100 * recall).toFixed(2)).join(' ±');
  expect(await getOutput(args('--folds 3 --count 5 --rank 8'))).toContain(`covariance  ${recall}`);
});

test('several methods share a split, and each takes its own flags', async () => {
  const shared = { split: 'holdout', testShare: 0.2, seed: 4, penalizedShare: 0.1 };
  const flags = '--split holdout --test-share 0.2 --seed 4 --penalized-share 0.1 --rank 9';
  const [personal, popular] = await getJsonOutput(args(`--method covariance,popular ${flags}`));
  expect(personal).toMatchObject(await evaluate(ratings, { ...shared, rank: 9 }));
  expect(popular).toMatchObject(await evaluate(ratings, { ...shared, method: 'popular' }));
  // The sample's viewers have tastes to find.
  expect(personal.recall).toBeGreaterThan(2 * popular.recall);
  expect(await getErrorMessage(args('--method popular --method popular --rank 9'))).toContain('--rank');
});

test('sweeps an option', async () => {
  const results = await getJsonOutput(args('--split time --sweep unknown-weight=0,0.3'));
  expect(results.map(({ settings }) => settings.unknownWeight)).toEqual([0, 0.3]);
  expect(results[1]).toMatchObject(await evaluate(ratings, { split: 'time', unknownWeight: 0.3 }));
  expect(await getErrorMessage(args('--sweep colour=1,2'))).toContain('rank=5,10,20');
});

const cut = START + 70 * DAY;
const logFile = (name, keep) =>
  writeScratchFile(
    name,
    [
      'user,item,time',
      ...simulateLog()
        .filter(keep)
        .map((event) => Object.values(event).join()),
    ].join('\n'),
  );

test('cuts at a date, with repeats, and says who was not tested', async () => {
  const log = logFile('log.csv', () => true);
  const flags = [
    'evaluate',
    log,
    ...'--method popular --cut 2024-01-20 --until 2024-01-25 --include-seen'.split(' '),
  ];
  const expected = await evaluate(await readRatings(log), {
    method: 'popular',
    cut: '2024-01-20',
    until: '2024-01-25',
    includeSeen: true,
  });
  expect(await getJsonOutput(flags)).toEqual(expected);
  expect(await getOutput(flags)).toContain(
    `${expected.testedUsers} users tested, ${expected.untestedUsers} not`,
  );
});

test('prints the differences, cutoffs, cuts and breakdowns of a backtest', async () => {
  const log = logFile('log.csv', () => true);
  const flags = [
    'evaluate',
    log,
    ...'--method popular,ease --cut 2024-01-01,2024-01-15 --cut 2024-02-01 --cutoffs 5,10'.split(' '),
  ];
  const options = { cut: ['2024-01-01', '2024-01-15', '2024-02-01'], cutoffs: [5, 10] };
  const [, ease] = await compare(
    await readRatings(log),
    [{ method: 'popular' }, { method: 'ease' }],
    options,
  );
  expect((await getJsonOutput(flags))[1]).toEqual({ ...ease, seconds: expect.any(Number) });
  const output = (await getOutput(flags)).replace(/ +/g, ' ');
  const format = (fraction) => (100 * fraction).toFixed(2);
  const {
    difference: { ndcg },
    cutoffs,
    cuts,
    breakdown,
  } = ease;
  expect(output).toContain(
    `ease NDCG % +${format(ndcg.mean)} +${format(ndcg.low)} to +${format(ndcg.high)} <0.0001`,
  );
  expect(output).toContain(`ease 5 ${format(cutoffs[5].recall)}`);
  expect(output).toContain(`ease 2024-01-15 2024-02-01 ${cuts[1].testedUsers} ${format(cuts[1].recall)}`);
  expect(output).toContain(
    `ease ${format(breakdown.historyLength[0].ndcg)} (${breakdown.historyLength[0].lists})`,
  );
  expect(output).toContain(
    `ease ${format(breakdown.popularity[0].recall)} (${breakdown.popularity[0].tested})`,
  );
  expect(output).toContain('over 3 cuts');
  expect(await getErrorMessage(['evaluate', log, '--cutoffs', '5,0'])).toContain('--cutoffs must be');
  expect(await getErrorMessage(['evaluate', log, '--cut', '2024-02-01,2024-01-01'])).toContain(
    '--cut must be in ascending order',
  );
});

test('prints per-user results as a CSV that is safe in a spreadsheet', async () => {
  const test = writeScratchFile('test.csv', 'user,item\n=1+1,mug\n"a,b",tray\n');
  const lists = writeScratchFile('given.csv', 'user,item,rank\n=1+1,cup,1\n=1+1,mug,2\n"a,b",cup,1\n');
  const flags = ['evaluate', test, '--lists', lists, '--count', '2', '--per-user'];
  expect((await getOutput(flags)).replaceAll(`${lists},`, '').split('\n')).toEqual([
    'lists,user,fold,tested,recall,precision,ndcg,hitRate,mrr,map',
    `'=1+1,0,1,1,0.5,${1 / Math.log2(3)},1,0.5,0.5`,
    '"a,b",0,1,0,0,0,0,0,0',
    '',
  ]);
  expect((await getJsonOutput(flags)).perUser).toMatchObject({ user: ['=1+1', 'a,b'], mrr: [0.5, 0] });

  const backtest = '--method popular,ease --cut 2024-01-01,2024-02-01 --per-user'.split(' ');
  const lines = (await getOutput(['evaluate', logFile('log.csv', () => true), ...backtest]))
    .trimEnd()
    .split('\n');
  expect(lines[0]).toMatch(/^method,user,cut,fold,historyLength,/);
  expect(lines[1]).toMatch(/^popular,u\d+,2024-01-01T00:00:00Z,0,/);
  expect(lines.at(-1)).toMatch(/^ease,u\d+,2024-02-01T00:00:00Z,1,/);
});

test('judges the lists that it printed as it judges their model', async () => {
  const [past, future] = [true, false].map((early) =>
    logFile(`${early}.csv`, ({ time }) => time < cut === early),
  );
  const lists = writeScratchFile(
    'lists.csv',
    await getOutput(['recommend', past, '--method', 'ease', '--count', '20']),
  );
  const given = ['evaluate', past, '--test', future, '--lists', lists];
  expect(await getJsonOutput(['evaluate', past, '--test', future, '--method', 'ease'])).toMatchObject({
    ...(await getJsonOutput(given)),
    notes: expect.anything(),
  });
  expect(await getOutput(['evaluate', future, '--lists', lists])).toMatch(/hit rate/);
  expect(await getErrorMessage([...given, '--method', 'ease'])).toContain(
    '--method has no meaning with --lists',
  );
});

test('prints embeddings', async () => {
  const { items, itemVectors } = await (await train(ratings, { method: 'wrmf', rank: 2 })).embeddings();
  const [header, first] = (
    await getOutput(['embeddings', samplePaths[0], '--method', 'wrmf', '--rank', '2'])
  ).split('\n');
  const [item, ...values] = first.split(',');
  expect([header, item]).toEqual(['item,x1,x2,bias', items[0]]);
  expect([...Float32Array.from(values)]).toEqual([itemVectors[0], itemVectors[1], 0]);
});

test('a click log is offered --split sessions first, which also runs with --published', async () => {
  const clicks = simulateClicks();
  const path = writeScratchFile('clicks.csv', ['user,item,time', ...clicks.map(Object.values)].join('\n'));
  const { stderr, status } = await runCommand(['evaluate', path, '--method', 'popular,slim', '--folds', '2']);
  expect(status).toBe(0);
  expect(stderr.match(/as in a click log.*/g)).toEqual([expect.stringContaining('pass --split sessions.')]);
  expect(await getErrorMessage(['evaluate', path, '--cut', String(START + 25 * DAY)])).toContain(
    'pass --split sessions.',
  );

  const options = { method: 'slim', split: 'sessions', published: true, minRaters: 20, maxBytes: 9000 };
  const flags = '--method slim --split sessions --published --min-raters 20 --max-bytes 9000'.split(' ');
  const expected = await evaluate(await readRatings(path), options);
  expect(await getJsonOutput(['evaluate', path, ...flags])).toEqual(expected);
  expect(await getOutput(['evaluate', path, ...flags])).toContain(
    `${expected.visitors.queries} visitors' queries`,
  );
  expect(await getErrorMessage(['evaluate', path, '--min-raters', '3'])).toMatch(
    /--min-raters .* Add --published/,
  );
});
