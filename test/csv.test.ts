import { csvParse, csvParseRows } from 'd3-dsv';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { listsToCsv, toCsv } from '../src/csv.ts';

const join = (lists) => [...listsToCsv(lists)].join('');

test('any text reads back as itself, or behind an apostrophe where it could be a formula', () => {
  const text = fc.string({ unit: fc.constantFrom(...'a1.,;"\n\r\t =+-@é'), maxLength: 6 });
  fc.assert(
    fc.property(fc.array(text, { minLength: 2, maxLength: 4 }), (row) => {
      const [read] = csvParseRows(toCsv([row]));
      expect(read.map((cell) => cell.replace(/^'/, ''))).toEqual(row);
      for (const cell of read) if (Number.isNaN(Number(cell))) expect(cell).not.toMatch(/^\s*[=+\-@]/);
    }),
    { seed: 1, numRuns: 500 },
  );
});

test('negative numbers stay numbers, and sums do not', () => {
  expect(toCsv([[-1.5, '-7', '-7+1', '=A1', undefined, 'a;b']])).toBe(`-1.5,-7,'-7+1,'=A1,,"a;b"\n`);
});

test('lists give a row a place, and short lists give fewer', () => {
  const lists = {
    count: 2,
    lengths: Uint32Array.of(2, 1),
    indices: Int32Array.of(1, 0, 0, -1),
    scores: Float32Array.of(3, -0.25, 0.5, 0),
    items: ['@a', 'b'],
  };
  expect(join({ ...lists, users: ['u', '=v'], titles: [undefined, 'B, "the"'] })).toBe(
    `user,rank,item,score,title\nu,1,b,3,"B, ""the"""\nu,2,'@a,-0.250000,\n'=v,1,'@a,0.500000,\n`,
  );
  expect(join(lists)).toBe(`item,rank,similar,score\n'@a,1,b,3\n'@a,2,'@a,-0.250000\nb,1,'@a,0.500000\n`);
});

test('scores of any size keep five digits, across pieces', () => {
  const anySize = fc
    .tuple(fc.integer(), fc.integer({ min: -18, max: 0 }))
    .map(([n, power]) => n * 10 ** power);
  const scores = Float32Array.from(fc.sample(anySize, { seed: 2, numRuns: 9000 }));
  const users = Array.from(scores, (_, user) => `u${user}`);
  const lengths = new Uint32Array(users.length).fill(1);
  const lists = { count: 1, lengths, indices: new Int32Array(users.length), scores, items: ['a'], users };
  expect([...listsToCsv(lists)].length).toBeGreaterThan(1);
  const rows = csvParse(join(lists));
  expect(rows.map((row) => row.user)).toEqual(users);
  expect(rows.filter((row, k) => !(Math.abs(row.score - scores[k]) <= 6e-5 * Math.abs(scores[k])))).toEqual(
    [],
  );
});
