/** Random use of two tabs, checked after every step against a plain model of what must be kept. */
import { randomLcg } from 'd3-random';
import { idle, like, openData, show, visit } from './support/actions.ts';
import { drop, startDrop } from './support/files.ts';
import { button, loaded, picks } from './support/locators.ts';
import { simulated, titled } from './support/simulated.ts';
import { expect, test } from './support/test.ts';
import { ownSets, storedKeys } from './support/store.ts';

const FILES = [0, 1, 2].map((n) => [`shop-${n}.csv`, simulated({ users: 40 + n, seed: n + 1 })]);
const STEPS = 30;
const SEEDS = (process.env.COVAREC_SEEDS ?? '1').split(',').map(Number);

for (const seed of SEEDS)
  test(`two tabs lose nothing, and after Forget nothing comes back (seed ${seed})`, async ({
    page,
    context,
  }) => {
    const random = randomLcg(seed / 101);
    const oneOf = (list) => list[Math.floor(random() * list.length)];
    const tabs = [page, await context.newPage()];
    /** By name: what each data set must hold. */
    const sets = new Map();
    /** The name of the data set that each tab shows, unless that is the sample. */
    const shown = new Map();
    let unused = 10;

    const dropRatings = async (tab, [name, text] = oneOf(FILES)) => {
      await drop(tab, [name, text]);
      if (!sets.has(name)) sets.set(name, { picks: [], leftOut: 0, titled: false });
      shown.set(tab, name);
    };
    const pick = async (tab) => {
      const [set, item] = [sets.get(shown.get(tab)), unused++];
      await like(tab, `i${item}`);
      set.picks.push(item);
    };
    const correct = async (tab) => {
      const set = sets.get(shown.get(tab));
      const item = `i${59 - set.leftOut++}`;
      await show(tab, 'Data and model');
      await tab.getByRole('searchbox').fill(item);
      await idle(tab);
      await button(tab, /^Leave out/)
        .first()
        .click();
      await idle(tab);
      await show(tab, 'Recommend for me');
    };
    const ACTIONS = [
      dropRatings,
      pick,
      correct,
      (tab) => tab.reload(),
      async (tab) => {
        const name = oneOf([...sets.keys()]);
        await openData(tab, new RegExp(`^${name}`));
        shown.set(tab, name);
      },
      async (tab) => {
        await drop(tab, ['titles.csv', titled('Book', 'id,title')]);
        sets.get(shown.get(tab)).titled = true;
      },
      // Both tabs act on one data set at the same moment.
      async (tab) => {
        const other = tabs.find((one) => one !== tab);
        await dropRatings(
          other,
          FILES.find(([name]) => name === shown.get(tab)),
        );
        await Promise.all([pick(tab), oneOf([pick, correct])(other)]);
      },
    ];

    async function check(tab) {
      const set = sets.get(shown.get(tab));
      if (!set) return expect(loaded(tab)).toContainText('Sample');
      await expect(loaded(tab)).toContainText(
        new RegExp(`${shown.get(tab)}.* ${60 - set.leftOut} items`, 's'),
      );
      await expect
        .poll(async () => (await picks(tab).allInnerTexts()).map((text) => Number(/\d+/.exec(text))).sort())
        .toEqual(set.picks.toSorted());
      await expect(tab.locator('.recommendations .title').first()).toHaveText(set.titled ? /Book/ : /i\d/);
      await idle(tab);
    }

    for (const tab of tabs) await visit(tab, '/?view=me&method=popular');
    for (const tab of tabs) await dropRatings(tab);
    for (let step = 0; step < STEPS; step++) {
      await oneOf(ACTIONS)(oneOf(tabs));
      for (const tab of tabs) await check(tab);
    }
    const [first, second] = tabs;
    expect((await ownSets(second)).sort()).toEqual([...sets.keys()].sort());
    for (const name of sets.keys()) {
      await openData(first, new RegExp(`^${name}`));
      shown.set(first, name);
      await check(first);
    }

    // The second tab is reading a kept file again as the first forgets.
    await startDrop(
      second,
      FILES.find(([name]) => sets.has(name)),
    );
    await button(first, 'Forget my data').click();
    shown.clear();
    for (const tab of tabs) await check(tab);
    await like(second, 'toy story');
    for (const tab of tabs) {
      await tab.reload();
      await check(tab);
      await expect(picks(tab)).toHaveCount(1);
    }
    expect(await storedKeys(first)).toEqual(['set sample']);
  });
