import { gzipSync } from 'fflate';
import { describe, expect, test } from 'vitest';
import { LIMITS } from '../../../src/io/limits.ts';
import { TimeParser } from '../../../src/io/cells/times.ts';
import { toBytes, readFiles, createWorkbook, createZip } from '../support.ts';

const CLEAN_CSV = 'user,item,rating\na,x,4\na,y,2.5\nb,x,1\n';
const THREE_RATINGS = 'a x 4; a y 2.5; b x 1';
const readError = (...args) =>
  readFiles(...args).then(
    ({ text }) => ({ code: `read as ${text}` }),
    (error) => error,
  );

describe('the same ratings', () => {
  test.each(
    Object.entries({
      'commas in cells beside semicolons': 'a;x;4,0\na;y;2,5\nb;x;1,0',
      'aligned columns': '  a   x  4 \n  a   y  2.5\n  b \t x  1\n',
      'a declared separator': 'sep=^\nuser^item^rating\na^x^4\na^y^2.5\nb^x^1',
      'titles padded by a spreadsheet': 'My ratings,,\n,,\nwho,what,how good\na,x,4\na,y,2.5\nb,x,1\n,,\n',
      'metadata above unknown names':
        'Exported,2024-01-01,\nBy,Ann,\nwho,what,how good\na,x,4\na,y,2.5\nb,x,1',
      'metadata above no header': 'Exported,2024-01-01\nRows,3\na,x,4\na,y,2.5\nb,x,1',
      comments: '# made by hand, with care\na,x,4\n# more\na,y,2.5\nb,x,1\n',
      'a commented header': '# user item rating\na x 4\na y 2.5\nb x 1\n',
      'names in another order': 'STARS,Movie ID,customer_id\n4,x,a\n2.5,y,a\n1,x,b',
      'a header in another language': 'Пользователь;Товар;Оценка\na;x;4\na;y;2,5\nb;x;1',
      'numbered names': 'V1,V2,V3\na,x,4\na,y,2.5\nb,x,1',
      'an index from pandas': ',who,what,value\n0,a,x,4\n1,a,y,2.5\n2,b,x,1',
      'an index and numbers for names': ',0,1,2\n0,a,x,4\n1,a,y,2.5\n2,b,x,1',
      'row names from R': '"user" "item" "rating"\n"1" "a" "x" 4\n"2" "a" "y" 2.5\n"3" "b" "x" 1',
      'spaces around quotes': '"a", "x" , 4\n"a", "y", 2.5\n"b", "x", 1',
      'reviews over several lines':
        'user,item,rating,review\na,x,4,"Good,\nvery ""good"""\na,y,2.5,\nb,x,1,no, not, this',
      'an unknown name for the rating': 'user,item,price,liking\na,x,9.99,4\na,y,5,2.5\nb,x,9.99,1',
      'a grid': 'user,x,y\na,4,2.5\nb,1,\nc,,\n',
      'a grid with items down': 'movie,a,b,c\nx,4,1,\ny,2.5,,\nz,,,\n',
      'a grid of zeros': ',x,y,z\na,4,2.5,0\nb,1,0,0\nc,0,0,0',
      'a pivot table with totals':
        'Row Labels,x,y,Grand Total\na,4,2.5,6.5\nb,1,,1\nc,,,\nGrand Total,5,2.5,7.5',
      'wrapped JSON': `{"n":3,"data":[{"user":{"id":"a"},"item":"x","rating":4},\n{"item":"y","user":{"id":"a"},"rating":"2.5"},{"user":{"id":"b"},"item":"x","rating":1,"said":"}\\"{"}]}`,
      'JSON Lines in a code fence':
        '```json\n{"user":"a","item":"x","rating":4}\n{"user":"a","item":"y","rating":2.5}\n{"user":"b","item":"x","rating":1}\n```',
      'full-width digits': 'a,x,４\na,y,２．５\nb,x,1',
      'a workbook': createWorkbook({
        About: [['Made by hand']],
        Data: CLEAN_CSV.trim()
          .split('\n')
          .map((line) => line.split(',')),
      }),
      'a zip from a Mac': createZip({
        '__MACOSX/._r.csv': '\0\0\0\0',
        '.DS_Store': '\0',
        'r.csv.gz': gzipSync(toBytes(CLEAN_CSV)),
      }),
    }),
  )('come from %s', async (_, content) => {
    expect((await readFiles(content)).text).toBe(THREE_RATINGS);
  });

  test('come from several files and an image', async () => {
    const files = {
      'a.csv': 'user,item,rating\na,x,4\na,y,2.5',
      'b.tsv': 'item\tuser\tstars\nx\tb\t1',
      'c.gif': 'GIF89a',
    };
    const { text, files: reports } = await readFiles(files);
    expect(text).toBe(THREE_RATINGS);
    expect(reports.map(({ use }) => use)).toEqual(['ratings', 'ratings', 'ignored']);
  });
});

describe('ids', () => {
  test('stay text', async () => {
    const { text } = await readFiles('007,45e1,1\n7, 450 ,2\n7.0,__proto__,3\n#7,Na,4');
    expect(text).toBe('#7 Na 4; 007 45e1 1; 7 450 2; 7.0 __proto__ 3');
  });

  test('lose .0 only where the whole column has it', async () => {
    expect((await readFiles('user,item,rating\n1.0,2.0,3\n10.0,2,4\nTotal,,7')).text).toBe('1 2.0 3; 10 2 4');
  });

  test('may be words that name columns', async () => {
    expect((await readFiles('1,2\nplayer,game\n3,game\n4,5')).summary.ratings).toBe(4);
  });

  test('preserve 20 digits in JSON and in a workbook', async () => {
    const id = '18446744073709551617';
    expect((await readFiles(`[{"user":${id},"item":"a ${id}"}]`)).text).toBe(`${id} a ${id} 1`);
    const sheet = [
      ['user', 'item', 'date'],
      [{ number: id }, 'x', { day: 25_570 }],
    ];
    expect((await readFiles(createWorkbook({ sheet }))).text).toBe(`${id} x 1 86400`);
  });

  test('are decoded when Windows-1252 first occurs far into the file', async () => {
    const text = `user,item\n${'a,x\n'.repeat(300_000)}b,5€ caf\xe9\n`.replace('€', '\x80');
    expect((await readFiles(Buffer.from(text, 'latin1'))).text).toBe('a x 1; b 5€ café 1');
  });

  test('may exceed 65,536 users and items', async () => {
    const pairs = Array.from({ length: 70_000 }, (_, index) => [`u${index >> 1}`, `${index * 97}`, 1]);
    pairs.push(...pairs.map(([, item], index) => [`v${index}`, item, 1]));
    const { rows } = await readFiles(pairs.map((pair) => pair.join()).join('\n'));
    expect(rows.map((row) => row.join(' ')).join()).toBe(
      pairs
        .map((pair) => pair.join(' '))
        .sort()
        .join(),
    );
  });
});

describe('invalid rows', () => {
  const listProblems = ({ files }) => files[0].problems.map(({ reason, lines }) => `${reason}: ${lines}`);

  test.each([
    ['an unclosed quote', 'c,"z,3\n', 'a stray or unclosed quote: 3'],
    ['text after a quote', 'c,"z"z,3\n', 'a stray or unclosed quote: 3'],
    ['a decimal comma among commas', 'c,z,3,5\n', 'too many cells: 3'],
    ['a word', 'c,z,about 3\n', 'a rating that is not a number: 3'],
    ['a huge number', 'c,z,1e99\n', 'a rating that is not a number: 3'],
  ])('%s skips only its own row', async (_, row, problem) => {
    const result = await readFiles(CLEAN_CSV.replace('a,y', `${row}a,y`));
    expect([result.text, ...listProblems(result)]).toEqual([THREE_RATINGS, problem]);
  });

  test('two stray quotes do not merge the rows between them', async () => {
    const result = await readFiles('user,item,rating\nc,"z,3\na,x,4\na,y,2.5\nb,x,1\nd,12",5\n');
    expect(result.text).toBe(`${THREE_RATINGS}; d 12" 5`);
  });

  test('an unclosed quote before megabytes of rows skips one row', async () => {
    const { summary } = await readFiles(`user,item,rating\nc,"z,3\n${'a,x,4\n'.repeat(250_000)}`);
    expect(summary).toMatchObject({ skipped: 1, duplicates: 249_999 });
  });

  test('lines are counted across blank lines and multi-line cells', async () => {
    const result = await readFiles('user,item,rating\r\n\r\na,"x\r\ny",4\r\nb,x,\r\na,"x\ny",5\r\n');
    expect([result.text, ...listProblems(result)]).toEqual([
      'a x\ny 5',
      'no rating: 5',
      expect.stringMatching(/: 6$/),
    ]);
  });

  test('an invalid line of JSON Lines skips only that line', async () => {
    const result = await readFiles('{"user":"a","item":"x"}\n{"user":"b\n{"user":"c","item":"x"}\n');
    expect([result.text, ...listProblems(result)]).toEqual(['a x 1; c x 1', 'invalid JSON: 2']);
  });

  test('a first row with no rating is no header', async () => {
    expect((await readFiles(`c,z,NA\n${CLEAN_CSV.slice(17)}`)).summary).toMatchObject({
      ratings: 3,
      skipped: 1,
    });
  });
});

describe('values', () => {
  test('a repeated rating is the latest, else the last', async () => {
    const { text, levels } = await readFiles('a,x,1,2000000000\na,x,2,1000000000\nb,x,3,\nb,x,0.1,');
    expect(text).toBe('a x 1 2000000000; b x 0.1 0');
    expect(levels).toEqual([0.1, 1]);
  });

  test('counts are summed, and a return cancels a purchase', async () => {
    const { text, summary } = await readFiles('user,item,qty\na,x,2\na,x,"1,200"\nb,y,1\nb,y,-1');
    expect(text).toBe('a x 1202');
    expect(summary).toMatchObject({ users: 1, items: 1, kind: 'counts', duplicates: 2 });
  });

  test('binary ratings are 1 and 0', async () => {
    expect((await readFiles('user,item,liked\na,x,true\nb,x,False')).text).toBe('a x 1; b x 0');
  });

  test('unnamed values far outside a rating scale are counts', async () => {
    expect((await readFiles('a\tx\t1\na\ty\t950')).summary.kind).toBe('counts');
  });

  test('two columns, or two and a time, are events', async () => {
    expect((await readFiles('a,x\na,x\nb,y')).summary).toMatchObject({
      kind: 'events',
      ratings: 2,
      duplicates: 1,
    });
    expect((await readFiles('a,x,2020-01-01\nb,y,2020-01-02')).summary.kind).toBe('events');
  });

  test('more than 256 distinct ratings are kept as floats', async () => {
    const ratings = Array.from({ length: 70_000 }, (_, index) => (index < 66_000 ? 1.5 : index / 4));
    const { rows, levels } = await readFiles(
      ratings.map((rating, index) => `a,i${1e6 + index},${rating}`).join('\n'),
      {
        columns: { user: 1, item: 2 },
      },
    );
    expect(levels).toBeUndefined();
    expect(rows.map((row) => row[2])).toEqual(ratings);
  });

  test('options name what is missing, what to ignore and what the values are', async () => {
    expect((await readFiles(CLEAN_CSV, { missing: 1 })).text).toBe('a x 4; a y 2.5');
    expect((await readFiles(CLEAN_CSV, { ignoreItems: ['x'] })).summary).toMatchObject({
      users: 1,
      items: 1,
    });
    expect((await readFiles(CLEAN_CSV, { kind: 'events' })).text).toBe('a x 1; a y 1; b x 1');
    expect((await readFiles(CLEAN_CSV, { columns: { user: 'Item', item: 1, rating: null } })).text).toBe(
      'x a 1; x b 1; y a 1',
    );
    expect((await readFiles('5,3,0\n5,0,1', { layout: 'grid', missing: 0 })).text).toBe(
      '1 1 5; 1 2 3; 2 1 5; 2 3 1',
    );
  });
});

describe('times', () => {
  const noon = Date.UTC(2024, 0, 31, 12) / 1000;
  test.each([
    ...[
      `${noon}`,
      `${noon}.25`,
      `${noon}123`,
      `${noon}123456789`,
      '2024-01-31 12:00:00',
      '2024-01-31T12:00:00.123Z',
    ],
    ...[
      '2024-01-31T14:00:00+02:00',
      '2024/1/31 12:00',
      '1/31/24 12:00 PM',
      '31/01/2024 12:00',
      '31.01.2024 12:00:00',
    ],
    ...[
      'Wed, 31 Jan 2024 12:00:00 GMT',
      'January 31st, 2024 12:00',
      '31-Jan-24 12:00',
      '2024-01-31 7:00:00 -0500',
    ],
  ])('%s', (text) => expect(new TimeParser().parse(text)).toBe(noon));

  test('the last row can determine that days come first', async () => {
    const rows = `user,item,rating,date\na,x,1,01/02/2024\na,x,2,02/01/2024\n${'b,x,3,05/05/2024\n'.repeat(9000)}`;
    expect((await readFiles(`${rows}c,x,3,13/01/2024`)).rows[0]).toEqual([
      'a',
      'x',
      1,
      Date.UTC(2024, 1, 1) / 1000,
    ]);
    expect((await readFiles(rows)).summary.notes.join()).toContain('month first');
  });

  test("a spreadsheet's count of days is a date", async () => {
    expect((await readFiles('user,item,date\na,x,45322.5')).rows[0][3]).toBe(noon);
  });

  test('an invalid time skips no row', async () => {
    expect((await readFiles('user,item,rating,time\na,x,4,soon\na,y,2.5\nb,x,1,')).text).toBe(THREE_RATINGS);
  });
});

describe('titles', () => {
  const titles = 'id;name;genres;poster\nx;"Fog; Again";Drama, Crime;x.jpg\nq;Unrated;;';
  const expectedItems = [
    { item: 'x', title: 'Fog; Again', category: 'Drama|Crime', image: 'x.jpg' },
    { item: 'y' },
  ];

  test('are joined in either order, and options are for the ratings alone', async () => {
    expect((await readFiles({ 'a.csv': titles, 'b.csv': CLEAN_CSV })).items).toEqual(expectedItems);
    const options = { columns: { user: 1, item: 2 }, delimiter: '|', header: false };
    expect((await readFiles({ 'b.csv': 'a|x|4\na|y|3', 'a.csv': titles }, options)).items).toEqual(
      expectedItems,
    );
  });

  test('need no header', async () => {
    const files = createZip({
      'users.dat': '1::F::1::10::48067\n2::M::56::16::70072',
      'movies.dat': '1::Fog: Again (1995)::Drama|Crime\n2::Tin (1996)::War',
      'ratings.dat': '1::1::5::978300760\n2::1::3::978302109',
    });
    expect((await readFiles(files)).items).toEqual([
      { item: '1', title: 'Fog: Again (1995)', category: 'Drama|Crime' },
    ]);
  });

  test('with averages and numbers of members are not ratings', async () => {
    const shows = 'anime_id,name,genre,rating,members\nx,Fog,Drama,9.3,200\ny,Tin,War,8.1,150';
    expect((await readFiles({ 'anime.csv': shows, 'b.csv': CLEAN_CSV })).text).toBe(THREE_RATINGS);
    expect((await readError(shows)).code).toBe('NOT_RATINGS');
  });

  test('may be in the ratings file', async () => {
    const { items } = await readFiles('user,movieId,title,rating\na,2,Tin,3\na,1,Fog,4');
    expect(items).toEqual([
      { item: '1', title: 'Fog' },
      { item: '2', title: 'Tin' },
    ]);
  });
});

describe('rejected input', () => {
  test.each([
    ['', 'NOT_RATINGS', 'empty'],
    ['user,item,rating\n', 'NOT_RATINGS', 'a header and no rows'],
    [Buffer.from('\x89PNG\r\n\x1a\n', 'latin1'), 'NOT_RATINGS', 'an image'],
    ['%PDF-1.7', 'NOT_RATINGS', 'a PDF'],
    ['<!DOCTYPE html><p>Not found', 'NOT_RATINGS', 'a web page'],
    [
      'movieId,title,avg_rating,num_ratings\n1,Fog,4.2,10\n2,Tin,3.1,7',
      'NOT_RATINGS',
      'one row for each item',
    ],
    ['item,rating\nx,4.5\ny,3', 'NOT_RATINGS', 'one row for each item'],
    [
      'Dear all,\nthese are some words.\nThey run on for a while\nand end.',
      'NOT_RATINGS',
      'sampled rows have',
    ],
    ['user,item,rating\na,x,good\nb,x,bad', 'NOT_RATINGS', 'not a number'],
    ['Date,Name,Year,Letterboxd URI,Rating\n2020-01-01,Fog,2011,,4', 'ONE_PERSON', 'Letterboxd'],
    ['Book Id,Title,Author,My Rating\n1,Fog,Ann,0', 'ONE_PERSON', 'Goodreads'],
    ['[{"user":"a","item":"x"},{"user":', 'UNREADABLE_FILE', 'truncated'],
    [gzipSync(toBytes(CLEAN_CSV)).subarray(0, 30), 'UNREADABLE_FILE', 'truncated'],
    [createZip({ 'a.csv': CLEAN_CSV }).subarray(0, 50), 'UNREADABLE_FILE', 'truncated'],
    ['user,item,rating\na,x,3,5\na,y,4,0', 'AMBIGUOUS_FILE', 'decimal commas'],
    ['user,item,rating\na,x,3,5\nb,y,4,0', 'AMBIGUOUS_FILE', 'decimal commas'],
    ['4.5,x,a\n3,y,a', 'AMBIGUOUS_FILE', 'fractions'],
    ['user,item,taste,look\na,x,3,5\na,y,4,1', 'AMBIGUOUS_FILE', '"taste" or "look"'],
  ])('file %#', async (content, code, expectedText) => {
    expect(await readError(content)).toMatchObject({ code, message: expect.stringContaining(expectedText) });
  });

  test('an ambiguous file comes with its preview', async () => {
    const { details } = await readError('a,x,7,900,5,hi\nb,x,7,901,3,ho');
    expect(details).toMatchObject({
      header: false,
      delimiter: ',',
      preview: [expect.any(Array), expect.any(Array)],
    });
  });

  test.each([
    { colums: {} },
    { columns: { user: 0 } },
    { columns: { user: 'who' } },
    { columns: { user: 1, item: 1 } },
    { delimiter: '"' },
    { kind: 'stars' },
  ])('the options %j', async (options) =>
    expect((await readError(CLEAN_CSV, options)).code).toBe('BAD_OPTION'),
  );
});

describe('limits', () => {
  test.each([
    ['characters in a line', () => 'a'.repeat(LIMITS.lineLength + 200_000)],
    ['characters in a line', () => CLEAN_CSV.repeat(9000) + 'a'.repeat(LIMITS.lineLength + 200_000)],
    ['columns', () => '1,'.repeat(LIMITS.columns + 1)],
    ['levels of nesting', () => '['.repeat(100_000)],
    ['nested archives', () => [1, 2, 3, 4].reduce((bytes) => gzipSync(bytes), toBytes(CLEAN_CSV))],
    [
      'files',
      () => createZip(Object.fromEntries(Array.from({ length: 1001 }, (_, index) => [`f${index}`, 'a']))),
    ],
  ])('%s', async (expectedText, createContent) => {
    expect(await readError(createContent())).toMatchObject({
      code: 'LIMIT_EXCEEDED',
      message: expect.stringContaining(expectedText),
    });
  });

  test.each([
    ['ratings', 2, CLEAN_CSV],
    ['ids', 1, CLEAN_CSV],
    ['unpackedBytes', 10, gzipSync(toBytes(CLEAN_CSV))],
    ['unpackedBytes', 1000, createZip({ 'a.csv': CLEAN_CSV.repeat(100) })],
    ['workbookBytes', 100, createWorkbook({ sheet: [['a', 'x']] })],
  ])('%s, lowered to %d', async (limit, lowered, content) => {
    const original = LIMITS[limit];
    LIMITS[limit] = lowered;
    const { code } = await readError(content);
    LIMITS[limit] = original;
    expect(code).toBe('LIMIT_EXCEEDED');
  });
});
