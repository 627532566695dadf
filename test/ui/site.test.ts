import { expect, test } from 'vitest';
import { markupOf, placements } from '../../src/ui/site/placements.ts';
import { offersOf, ruleOptions } from '../../src/ui/state/rule-offers.ts';

const offers = (types) =>
  offersOf({ attributes: Object.entries(types).map(([name, type]) => ({ name, type })) });
const ALL = { available: true, maxPrice: 20, maxPerCategory: 2, maxPerMaker: 1 };

test("rules go by the catalog's own columns, and never by what the shop pays", () => {
  const shopify = offers({
    'Cost price': 'number',
    'Variant Price': 'number',
    'Variant Inventory Qty': 'number',
    Vendor: 'categories',
  });
  expect(ruleOptions(ALL, shopify)).toEqual({
    where: { 'Variant Inventory Qty': { min: 1 }, 'Variant Price': { max: 20 } },
    maxPer: { Vendor: 1 },
  });
  expect(ruleOptions({ available: true }, offers({ stock: 'number', in_stock: 'flag' })).where).toEqual({
    in_stock: true,
  });
  expect(ruleOptions(ALL, offers({ cost_price: 'number' }))).toEqual({});
});

test('an id stays inside its attribute', () => {
  const markup = (product) => markupOf(placements('product', { product, cart: [] }, {})[0]);
  expect(markup('Tea & cake')).toContain('similar-to="Tea &#38; cake" remember count="4">');
  expect(markup(`"it's"><b>`)).toContain(`similar-to='"it&#39;s"&#62;&#60;b&#62;' remember`);
});
