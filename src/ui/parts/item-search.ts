import { html, nothing, type TemplateResult } from 'lit';
import { live } from 'lit/directives/live.js';
import { repeat } from 'lit/directives/repeat.js';
import type { Item } from '../../index.ts';
import { valueOf } from '../elements/page-element.ts';
import { counted, rowNoun } from '../format.ts';
import type { ItemSearch } from '../state/item-search.ts';
import { icon } from './icons.ts';
import { categories, name } from './item.ts';
import { failure } from './status.ts';

/** A search box, and what it finds with some buttons for each item. */
export function itemSearch(
  search: ItemSearch,
  label: string,
  actions: (item: Item) => TemplateResult,
): TemplateResult {
  const found = search.found.value;
  return html`<span class="search">
      ${icon('search')}
      <input
        type="search"
        aria-label=${label}
        placeholder=${label}
        .value=${live(search.text)}
        @input=${(event: Event) => search.search(valueOf(event))}
      />
    </span>
    ${failure(search.found)}
    <ul class="found matches" aria-label="Titles" ?hidden=${!found?.length}>
      ${repeat(
        found ?? [],
        ({ item }) => item,
        (item) =>
          html`<li class="row">
            <div class="what">
              ${name(item)}
              <p class="why">
                ${[categories(item), counted(item.ratings, rowNoun(search.kind))].filter(Boolean).join(' · ')}
              </p>
            </div>
            ${actions(item)}
          </li>`,
      )}
    </ul>
    ${found?.length === 0 ? html`<p class="hint" role="status">No title in this data matches.</p>` : nothing}`;
}
