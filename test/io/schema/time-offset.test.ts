import { describe, expect, test } from 'vitest';
import { engineStatus, readRatings } from '../../../src/index.ts';
import { checkWithSeeds, createRandomTools, readFiles, toBytes } from '../support.ts';

const HEADER = 'sessionId;userId;itemId;timeframe;eventdate';
const MAY_9 = Date.UTC(2016, 4, 9) / 1000;
const toDate = (seconds) => new Date(1000 * seconds).toISOString().slice(0, 10);

/** Simulated clicks in Diginetica's shape, in sequence. Some are under a second apart, and some sessions pass midnight. */
function simulateClicks({ below, chance }, sessionCount) {
  return Array.from({ length: sessionCount }, (_, session) => {
    const user = chance(0.3) ? 1 + below(50) : 'NA';
    let [offset, day] = [below(5000), below(60)];
    return Array.from({ length: 2 + below(6) }, () => {
      offset += 1 + below(chance(0.3) ? 300 : 150_000);
      if (chance(0.02)) day++;
      return [String(session + 1), user, String(1 + below(80)), offset, toDate(MAY_9 + 86_400 * day)];
    });
  }).flat();
}

const toFile = (rows, header = HEADER) => [header, ...rows.map((row) => row.join(';'))].join('\n');

async function expectSequenceAndDates(ratings, clicks) {
  const { user, item, time, rating } = await ratings.exportEvents();
  const events = user.map((session, index) => ({ session, item: item[index], time: time[index] }));
  events.sort((a, b) => a.session - b.session || a.time - b.time);
  expect(events.map(({ session, item, time }) => `${session} ${item} ${toDate(time)}`).join('\n')).toBe(
    clicks.map(([session, , item, , date]) => `${session} ${item} ${date}`).join('\n'),
  );
  // Events of one second would be one unordered time step.
  expect(new Set(events.map(({ session, time }) => `${session} ${Math.floor(time)}`)).size).toBe(
    clicks.length,
  );
  expect(rating).toBeUndefined();
}

test('sessions keep their dates and their sequence, in any row order', () =>
  checkWithSeeds(8, async (random) => {
    const clicks = simulateClicks(random, 300);
    const byUser = clicks.toSorted((a, b) => String(a[1]).localeCompare(String(b[1])));
    for (const rows of [random.shuffle(clicks), byUser, byUser.toReversed()])
      await expectSequenceAndDates(await readRatings(toBytes(toFile(rows))), clicks);
  }));

test('threads give the same sequence', { tags: ['slow'] }, async () => {
  const random = createRandomTools(1);
  const clicks = simulateClicks(random, 40_000);
  const bytes = toBytes(toFile(random.shuffle(clicks)));
  await expect.poll(async () => (await engineStatus()).threads).toBeGreaterThan(1);
  const { tasks } = await engineStatus();
  await expectSequenceAndDates(await readRatings(bytes), clicks);
  expect((await engineStatus()).tasks).toBeGreaterThan(tasks);
});

describe('the offset column', () => {
  const createRows = (offsets, date = '2016-05-09') =>
    offsets.map((offset, row) => [1 + (row >> 1), row < 2 ? 7 : 'NA', 'abab'[row], offset, date]);
  const readOffsets = async (...args) => (await readFiles(...args)).rows.map((row) => row[3] - MAY_9);

  test.each([
    ['timeframe', [9, 4, 2, 2]],
    ['time_offset_ms', [9, 4, 2, 2]],
    ['Milliseconds since start', [9, 4, 2, 2]],
    ['elapsed_seconds', [9000, 4000, 2000, 2000]],
    ['offset (s)', [9000, 4000, 2000, 2000]],
  ])('takes its unit from the name %s', async (name, expected) => {
    const file = toFile(createRows([9000, 4000, 2000, 2000]), HEADER.replace('timeframe', name));
    expect(await readOffsets(file)).toEqual(expected);
  });

  test('may group the digits of milliseconds', async () => {
    expect(await readOffsets(toFile(createRows(['133,000', '4.000', '1,002,000', '3000.0'])))).toEqual([
      133, 4, 1002, 3,
    ]);
  });

  test('costs no row where it is unreadable, and a note counts those', async () => {
    const file = toFile(createRows([9000, 'NA', -1, 2000]));
    expect(await readOffsets(file)).toEqual([9, 0, 0, 2]);
    expect((await readFiles(file)).summary.notes.join()).toMatch(/2 rows with no readable time offset/);
  });

  test('is not added to a time of day', async () => {
    const file = toFile(createRows([9000, 4000, 2000, 1000], '2016-05-09 00:01:00'));
    expect(await readOffsets(file, { kind: 'events' })).toEqual([60, 60]);
  });

  test("applies to customers too, under the note's remedy", async () => {
    const file = toFile(createRows([9000, 4000, 2000, 1000]));
    const note = (await readFiles(file)).summary.codedNotes.find(({ code }) => code === 'TIME_OFFSET');
    const { rows, summary } = await readFiles(file, note.params.remedies[0].options);
    expect(rows).toEqual([
      ['7', 'a', 1, MAY_9 + 9],
      ['7', 'b', 1, MAY_9 + 4],
    ]);
    expect(summary.guestOrders).toBe(1);
  });
});
