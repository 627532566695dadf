import { html, nothing, type TemplateResult } from 'lit';
import type { Item } from '../../index.ts';
import { itemName, userName } from '../format.ts';
import { itemSearch } from '../parts/item-search.ts';
import { categories, name } from '../parts/item.ts';
import { rulesCard } from '../parts/rules-card.ts';
import { failure, type Part } from '../parts/status.ts';
import { suitedStatus } from '../parts/training.ts';
import { userPicker } from '../parts/user-picker.ts';
import { Outlook, type Shelf } from '../state/outlook.ts';
import type { Session } from '../state/session.ts';
import { shopOf } from '../state/shop.ts';
import '../styles/shop.css';
import type { View } from './view.ts';

export const view: View = (session) => {
  const shop = shopOf(session);
  const outlook = new Outlook(session, shop);
  return () =>
    html`${suitedStatus(shop.model, session.settings)} ${customerCard(session, outlook)}
      <div class="pair">${togetherCard(outlook)} ${trendingCard(session, outlook)}</div>
      ${rulesCard(session, shop)}`;
};

function customerCard({ users, profile }: Session, outlook: Outlook): Part {
  if (!users.current) return nothing;
  const part = (title: string, about: string, list: Shelf): TemplateResult =>
    html`<div>
      <h3>${title}</h3>
      <p class="hint">${about}</p>
      ${shelf(title, list)}
    </div>`;
  return html`<section class="card" aria-labelledby="customer-title">
    <div class="card-head">
      <h2 id="customer-title">What's next for <bdi>${userName(users.current.user)}</bdi></h2>
      <div class="toolbar">${userPicker(users)}</div>
    </div>
    <div class="gallery">
      ${part('Likely next', 'Among the items that they have not had.', outlook.next)}
      ${outlook.hasPurchases ? part('Buy again', 'Among the items that they have had.', outlook.again) : nothing}
      ${profile.value?.newItems.length ? part('New items', 'Nobody has had these yet.', outlook.fresh) : nothing}
    </div>
  </section>`;
}

function togetherCard(outlook: Outlook): TemplateResult {
  const title = outlook.hasPurchases ? 'Bought together' : 'Liked together';
  const choose = (item: Item): TemplateResult =>
    html`<button aria-label="Choose ${itemName(item)}" @click=${() => outlook.choose(item)}>Choose</button>`;
  return html`<section class="card" aria-labelledby="together-title">
    <h2 id="together-title">${title} ${outlook.item ? html`with ${name(outlook.item)}` : nothing}</h2>
    ${itemSearch(outlook.search, 'Search for another item', choose)} ${shelf(title, outlook.together)}
  </section>`;
}

function trendingCard({ profile }: Session, outlook: Outlook): TemplateResult {
  const timed = profile.value?.hasTimes ?? true;
  const title = timed ? 'Trending' : 'Most popular';
  return html`<section class="card" aria-labelledby="trending-title">
    <h2 id="trending-title">${title}</h2>
    <p class="hint">
      ${timed ? 'What was chosen most toward the end of the data.' : 'This data has no times, so it shows no trend.'}
      A visitor with no history gets this list.
    </p>
    ${shelf(title, outlook.trending)}
  </section>`;
}

function shelf(label: string, list: Shelf): TemplateResult {
  const items = list.value;
  return html`${failure(list)}
    <ol class="found shelf" aria-label=${label}>
      ${items?.map((item) => html`<li><strong>${name(item)}</strong> <span class="hint">${categories(item)}</span></li>`)}
    </ol>
    ${items?.length === 0 ? html`<p class="hint">With this method and these rules, there is nothing to list.</p>` : nothing}`;
}
