// @module-tag slow
import { expect, test } from 'vitest';
import { formatShopCsv, EXTRA_COLUMNS, generateOrderLines, SHOP_FORMATS } from '../shops.ts';
import { checkWithSeeds, readFiles } from '../support.ts';

/** Each customer's orders in sequence, independent of the customer ids. */
function groupByCustomer(entries) {
  const rows = new Map();
  for (const [row, ...rest] of entries) rows.set(row, [...(rows.get(row) ?? []), rest.join()]);
  return [...rows.values()].map((lines) => lines.sort().join(' ')).sort();
}

function expectLog({ log, rows, summary }, lines, isAnonymous) {
  const getDay = (time) => Math.floor(time / 86_400);
  const findProductId = (id) =>
    lines.find(({ product }) => [product.id, product.sku, product.name, `B000${product.id}XYZ`].includes(id))
      ?.product.id;
  const getOwner = ({ order }) => (!isAnonymous && order.customer) || order;
  const countEarlierOrders = (line) =>
    new Set(
      lines
        .filter((other) => getOwner(other) === getOwner(line) && other.order.id < line.order.id)
        .map(({ order }) => order),
    ).size;
  // No two orders have the same day, so the day identifies a guest.
  const actual = (log ?? rows).map(([user, item, value, time, order]) => [
    user ?? getDay(time),
    findProductId(item),
    value,
    getDay(time),
    order ?? 0,
  ]);
  expect(groupByCustomer(actual), summary.notes.join(' ')).toEqual(
    groupByCustomer(
      lines.map((line) => [
        getOwner(line),
        line.product.id,
        line.quantity,
        getDay(line.order.time),
        countEarlierOrders(line),
      ]),
    ),
  );
  const guests = new Set(
    lines.filter(({ order }) => !isAnonymous && !order.customer).map(({ order }) => order),
  );
  expect(summary).toMatchObject({ guestOrders: guests.size, skipped: 0, kind: 'counts' });
}

test.each(Object.entries(SHOP_FORMATS))(
  "%s's orders, with columns shuffled, added and emptied, give the same log or an ambiguity error",
  async (_, shop) => {
    let [runCount, ambiguityCount] = [0, 0];
    await checkWithSeeds(40, async (random) => {
      const { chance, shuffle, below, pick } = random;
      const lines = generateOrderLines(random);
      const emptied = shop.optional.filter(() => chance(0.35));
      const columns = shuffle([
        ...Object.entries(shop.columns).map(([name, cell]) => [
          name,
          emptied.includes(name) ? () => '' : cell,
        ]),
        ...shuffle(Object.entries(EXTRA_COLUMNS)).slice(0, below(4)),
      ]);
      const isAnonymous = [
        ['Email', 'Billing Name'],
        ['buyer-email', 'buyer-name'],
      ].some((names) => names.every((name) => emptied.includes(name)));
      const fileCount = pick([1, 1, 3, 12]);
      const files = Object.fromEntries(
        Array.from({ length: fileCount }, (_, fileIndex) => [
          `orders-${fileIndex}.csv`,
          formatShopCsv(
            columns,
            lines.filter(({ order }) => order.id % fileCount === fileIndex),
            pick([',', '\t']),
          ),
        ]),
      );
      runCount++;
      const result = await readFiles(files).catch((error) => error);
      if (!(result instanceof Error)) return expectLog(result, lines, isAnonymous);
      expect(result.code, result.message).toBe('AMBIGUOUS_FILE');
      ambiguityCount++;
      for (const { options } of result.note.params.remedies) if (options) await readFiles(files, options);
    });
    expect(ambiguityCount).toBeLessThan(runCount / 10);
  },
  60_000,
);
