import { html, nothing, type TemplateResult } from 'lit';
import { repeat } from 'lit/directives/repeat.js';
import { styleMap } from 'lit/directives/style-map.js';
import type { Contribution, Item, Profile } from '../../index.ts';
import { counted, decimal, itemName } from '../format.ts';
import { isImpersonal, type Recommendations } from '../state/recommendations.ts';
import type { Trainer } from '../state/trainer.ts';
import { parseHttpUrl } from '../../http-url.ts';
import { keepingFocus } from './clicks.ts';
import { select } from './fields.ts';
import { icon } from './icons.ts';
import { categories, categoryChoices, name } from './item.ts';
import { failure, type Part } from './status.ts';

export interface ListConfig {
  /** "Because you liked". */
  because: string;
  /** Shown for an item to which nothing in the history contributed. */
  otherwise: string;
  /** A new model is on its way. */
  retraining: boolean;
  /** More buttons for a row. */
  actions?: (item: Item) => TemplateResult;
}

const LIST_LENGTH = 10;

export function categoryFilter(list: Recommendations, profile: Profile | undefined): Part {
  if (!profile?.categories.length) return nothing;
  const choices = categoryChoices(profile, 'All');
  return select('Category', choices, list.category ?? '', (category) => list.filter(category || undefined));
}

export function recommendationList(
  list: Recommendations,
  ratingModel: Trainer,
  config: ListConfig,
): TemplateResult {
  const items = list.shown;
  if (!items)
    return html`${failure(list.listing)}
      <div class="skeleton" ?hidden=${!config.retraining && list.stalled}></div>`;
  return html`${failure(list.listing)}
    <ol class="recommendations" aria-label="Recommendations" aria-busy=${config.retraining} tabindex="-1">
      ${repeat(
        items,
        ({ item }) => item,
        (item) => row(list, item, config),
      )}
    </ol>
    ${
      items.length < LIST_LENGTH
        ? html`<p class="hint">
            ${items.length > 0 ? 'The list is short' : 'There is nothing to recommend'}: every other item is
            already in the
            history${list.category || list.excluded.length > 0 ? ', hidden or filtered out' : ''}.
          </p>`
        : nothing
    }
    <p class="hint footnote">
      ${items.length > 0 ? 'Choose a title to see similar items.' : nothing}
      ${list.predictions.value?.size ? '★ is the predicted rating.' : nothing}
      ${ratingModel.paused ? html`<button class="link" @click=${keepingFocus(() => ratingModel.resume())}>Predict the ratings</button>` : nothing}
      ${list.excluded.length > 0 ? html`${counted(list.excluded.length, 'item')} hidden. <button class="link" @click=${keepingFocus(() => list.clearExcluded())}>Show again</button>` : nothing}
    </p>`;
}

function row(list: Recommendations, item: Item, config: ListConfig): TemplateResult {
  const { plain, popular } = list.listing.value!;
  const stars = list.predictions.value?.get(item.item);
  const explanations = list.explanations.value?.get(item.item);
  const opened = list.opened === item.item;
  const steeredIn = !plain.some((other) => other.item === item.item);
  return html`<li>
    <div class="row">
      <div class="what">
        <div class="headline">
          <button class="title" aria-expanded=${opened} @click=${() => list.toggle(item.item)}>
            ${name(item)}
          </button>
          ${popular.has(item.item) ? html`<span class="badge popular">Popular</span>` : nothing}
          ${steeredIn ? html`<span class="badge steered">Steered in</span>` : nothing}
          <span class="hint genres">${categories(item)}</span>
        </div>
        <p class="why">${explanations ? because(explanations, config) : nothing}</p>
      </div>
      ${
        stars === undefined
          ? nothing
          : html`<span
              class="stars"
              role="img"
              title="Predicted rating"
              aria-label="Predicted rating ${stars.toFixed(1)}"
              ><i>★</i> ${stars.toFixed(1)}</span
            >`
      }
      ${
        config.actions?.(item) ??
        html`<button
          class="icon"
          title="Hide"
          aria-label="Hide ${itemName(item)}"
          @click=${keepingFocus(() => list.exclude(item))}
        >
          ${icon('close')}
        </button>`
      }
    </div>
    ${opened ? details(list, item, explanations ?? []) : nothing}
  </li>`;
}

function because([first, second]: Contribution[], config: ListConfig): TemplateResult | string {
  if (!first) return config.otherwise;
  const brief = (item: Item): TemplateResult => html`<bdi>${itemName(item).replace(/ \(\d{4}\)$/, '')}</bdi>`;
  return html`${config.because} ${brief(first)}${second ? html` and ${brief(second)}` : nothing}`;
}

function details(list: Recommendations, item: Item, explanations: Contribution[]): TemplateResult {
  const url = parseHttpUrl(item.url);
  return html`<div class="details">
    <div role="group" aria-label="Similar items">
      <h3>Similar items</h3>
      ${failure(list.similar)}
      ${isImpersonal(list.listing.value!.trained) ? html`<p class="hint">This method only counts what sells, so it cannot tell which items are alike. Choose another to see them.</p>` : nothing}
      ${list.similar.value?.length === 0 ? html`<p class="hint">Nothing in this data is like it.</p>` : nothing}
      <div class="chips">
        ${list.similar.value?.map((other) => html`<span class="chip">${name(other)}</span>`)}
      </div>
    </div>
    ${
      explanations.length > 0
        ? html`<div>
            <h3>What raised its score</h3>
            ${explanations.map(
              (reason) =>
                html`<div class="weight">
                  ${name(reason)}
                  <span
                    ><i
                      style=${styleMap({ width: `${(100 * reason.contribution) / explanations[0].contribution}%` })}
                    ></i
                  ></span>
                  +${decimal(reason.contribution)}
                </div>`,
            )}
          </div>`
        : nothing
    }
    ${url ? html`<a href=${url.href} target="_blank" rel="noreferrer">Open its page at ${url.host}</a>` : nothing}
  </div>`;
}
