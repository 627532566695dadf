import { html, nothing, type TemplateResult } from 'lit';
import { live } from 'lit/directives/live.js';
import type { Item, Profile } from '../../index.ts';
import { valueOf } from '../elements/page-element.ts';
import { itemName } from '../format.ts';
import type { Rules } from '../state/rules.ts';
import type { Session } from '../state/session.ts';
import type { Shop } from '../state/shop.ts';
import { type Choices, select } from './fields.ts';
import { categoryChoices, removableChip } from './item.ts';
import { itemSearch } from './item-search.ts';
import { methodPicker } from './model-card.ts';
import type { Part } from './status.ts';

const LIMITS: Choices = [
  ['', 'No limit'],
  ...['1', '2', '3'].map((most) => [most, `At most ${most}`] as const),
];
const VARIETY: Choices = [
  ['', 'None'],
  ['0.3', 'Some'],
  ['0.6', 'Much'],
];

const numberOf = (text: string): number | undefined => (Number(text) > 0 ? Number(text) : undefined);

/** The method and the rules, which hold in "What's next" and on the site alike. */
export function rulesCard({ settings, profile }: Session, shop: Shop, more: Part = nothing): TemplateResult {
  const { model, rules } = shop;
  const { offers } = rules;
  return html`<section class="card" aria-labelledby="rules-title">
    <h2 id="rules-title">Your rules</h2>
    <div class="toolbar rules">
      ${methodPicker(settings, model.methodName)} ${maxPer(rules, 'maxPerCategory')}
      ${maxPer(rules, 'maxPerMaker')} ${favored(rules, profile.value)}
      ${select('Variety', VARIETY, String(rules.settings.diversity ?? ''), (text) => rules.set({ diversity: numberOf(text) }))}
      ${offers.maxPrice ? price(rules) : nothing} ${more} ${offers.available ? inStock(rules) : nothing}
    </div>
    ${pinned(shop)}
    <p class="hint">
      They hold in “What's next” and on your site.
      ${offers.available && offers.maxPrice ? nothing : 'A catalog with columns for price and stock brings rules for those.'}
    </p>
  </section>`;
}

function maxPer(rules: Rules, rule: 'maxPerCategory' | 'maxPerMaker'): Part {
  const attribute = rules.offers[rule];
  if (!attribute) return nothing;
  return select(`Per ${attribute.name.toLowerCase()}`, LIMITS, String(rules.settings[rule] ?? ''), (text) =>
    rules.set({ [rule]: numberOf(text) }),
  );
}

function favored(rules: Rules, profile: Profile | undefined): Part {
  if (!profile || !rules.offers.maxPerCategory) return nothing;
  return select('Favor', categoryChoices(profile, 'No category'), rules.settings.favored ?? '', (category) =>
    rules.set({ favored: category || undefined }),
  );
}

function pinned({ rules, search }: Shop): TemplateResult {
  const items = rules.settings.pinned ?? [];
  const pin = (item: Item): TemplateResult =>
    html`<button aria-label="Show first: ${itemName(item)}" @click=${() => rules.setPinned(item, true)}>
      Show first
    </button>`;
  return html`<details>
      <summary>Show an item first</summary>
      ${itemSearch(search, 'Search for an item to show first', pin)}
    </details>
    <div class="chips" role="group" aria-label="Shown first" ?hidden=${items.length === 0}>
      ${items.map((item) => removableChip('Stop showing first:', item, () => rules.setPinned(item, false)))}
    </div>`;
}

function price(rules: Rules): TemplateResult {
  return html`<label class="field">
    <span>Highest price</span>
    <input
      type="number"
      min="0"
      step="any"
      placeholder="Any"
      .value=${String(rules.settings.maxPrice ?? '')}
      @change=${(event: Event) => rules.set({ maxPrice: numberOf(valueOf(event)) })}
    />
  </label>`;
}

function inStock(rules: Rules): TemplateResult {
  const { available = false } = rules.settings;
  return html`<label class="check">
    <input
      type="checkbox"
      .checked=${live(available)}
      @change=${() => rules.set({ available: !available })}
    />
    Only what is in stock
  </label>`;
}
