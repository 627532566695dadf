import { html, nothing, type TemplateResult } from 'lit';
import type { Item } from '../../index.ts';
import { counted, integer, itemName } from '../format.ts';
import { keepingFocus, singleClick } from '../parts/clicks.ts';
import { fileButton } from '../parts/fields.ts';
import { icon } from '../parts/icons.ts';
import { name } from '../parts/item.ts';
import { itemSearch } from '../parts/item-search.ts';
import { methodPicker } from '../parts/model-card.ts';
import { categoryFilter, recommendationList } from '../parts/recommendation-list.ts';
import { failure, notes, type Part } from '../parts/status.ts';
import { suitedStatus } from '../parts/training.ts';
import type { Picks } from '../state/picks.ts';
import type { Session } from '../state/session.ts';
import { Visitor, VISITOR_METHOD } from '../state/visitor.ts';
import type { View } from './view.ts';

const PICKS_SHOWN = 40;
const UNMATCHED_SHOWN = 300;

export const view: View = (session) => {
  const visitor = new Visitor(session);
  return () =>
    html`${suitedStatus(visitor.model, session.settings)}
      <div class="pair">${pickCard(session, visitor)} ${listCard(session, visitor)}</div>`;
};

function pickCard({ picks }: Session, visitor: Visitor): TemplateResult {
  return html`<section class="card" aria-labelledby="pick-title">
    <h2 id="pick-title">Mark a few that you like</h2>
    ${importReport(picks)}
    ${itemSearch(visitor.search, 'Search the titles', (item) => marks(picks, item, singleClick))}
    <p class="hint">${icon('no')} “Not for me” only rules that item out.</p>
    ${chosen(picks)} ${picks.undo && !picks.imported.value ? html`<p>${undoButton(picks)}</p>` : nothing}
    <div class="actions">
      ${fileButton('Import your ratings', (files) => void picks.import(files))}
      <span class="hint">An export from Letterboxd, IMDb or Goodreads</span>
    </div>
  </section>`;
}

function marks(picks: Picks, item: Item, wrap: typeof keepingFocus): TemplateResult {
  const mark = (liked: boolean, label: string): TemplateResult =>
    html`<button
      class="icon ${liked ? 'like' : 'dislike'}"
      title=${label}
      aria-label="${label}: ${itemName(item)}"
      aria-pressed=${picks.opinionOf(item.item) === liked}
      @click=${wrap(() => picks.toggle(item, liked))}
    >
      ${icon(liked ? 'heart' : 'no')}
    </button>`;
  return html`${mark(true, 'Like')}${mark(false, 'Not for me')}`;
}

function chosen(picks: Picks): Part {
  const { all } = picks;
  if (all.length === 0) return nothing;
  return html`<div class="card-head">
      <h3>Your picks (${integer(all.length)})</h3>
      <button class="link" @click=${keepingFocus(() => picks.clear())}>Clear them</button>
    </div>
    <ul class="chips" aria-label="Your picks">
      ${all.slice(0, PICKS_SHOWN).map(
        (pick) =>
          html`<li>
            <button
              class="chip ${pick.liked ? 'liked' : ''}"
              aria-label="Remove ${itemName(pick)}, ${pick.liked ? 'liked' : pick.unrated ? 'had but not rated' : 'ruled out'}"
              @click=${keepingFocus(() => picks.toggle(pick, pick.liked))}
            >
              ${icon(pick.liked ? 'heart' : 'no')} ${name(pick)} ${icon('close')}
            </button>
          </li>`,
      )}
    </ul>
    ${all.length > PICKS_SHOWN ? html`<p class="hint">And ${integer(all.length - PICKS_SHOWN)} more. Search to change one.</p>` : nothing}`;
}

function undoButton({ undo }: Picks): Part {
  return undo ? html`<button class="link" @click=${keepingFocus(undo.run)}>${undo.label}</button>` : nothing;
}

function importReport(picks: Picks): Part {
  const { imported } = picks;
  if (!imported.value) return failure(imported);
  const { site, history, unmatched } = imported.value;
  const unrated = history.filter((entry) => entry.unrated).length;
  return html`<div class="callout" role="status">
    This ${site} export holds one person's ratings, so it is used as yours:
    <strong
      >${integer(history.length)} of ${counted(history.length + unmatched.length, 'title')} matched</strong
    >
    the loaded data.
    ${unrated > 0 ? `${integer(unrated)} without a rating ${unrated > 1 ? 'are' : 'is'} only kept out of your list.` : nothing}
    ${history.length === 0 ? "Load other people's ratings of these titles, then drop it again." : nothing}
    ${undoButton(picks)}
    ${
      unmatched.length > 0
        ? html`<details>
            <summary>${integer(unmatched.length)} did not match</summary>
            <div class="scroller short" tabindex="0" role="group" aria-label="Titles that did not match">
              ${notes(unmatched.slice(0, UNMATCHED_SHOWN))}
              ${unmatched.length > UNMATCHED_SHOWN ? 'And more.' : nothing}
            </div>
          </details>`
        : nothing
    }
  </div>`;
}

function listCard({ settings, picks, profile, ratingModel }: Session, visitor: Visitor): TemplateResult {
  const { list, likesAny } = visitor;
  const { methodName, trainer } = visitor.model;
  return html`<section class="card results" aria-labelledby="mine-title">
    <h2 id="mine-title">${likesAny ? 'Recommended for you' : 'Popular, until you like something'}</h2>
    <div class="toolbar">${methodPicker(settings, methodName)} ${categoryFilter(list, profile.value)}</div>
    <p class="hint" ?hidden=${settings.catalogOnly}>
      ${
        methodName === VISITOR_METHOD
          ? 'This list uses EASE, which makes the most of a few picks.'
          : html`This list uses the method that you chose. With only a few picks, EASE is usually more
              personal.
              <button class="link" @click=${keepingFocus(() => settings.chooseMethod(VISITOR_METHOD))}>
                Use EASE
              </button>`
      }
    </p>
    ${notes(trainer.fresh?.model.info.notes)}
    ${recommendationList(list, ratingModel, {
      retraining: trainer.busy,
      because: 'Because you liked',
      otherwise: likesAny ? 'Not tied to any one of your picks' : 'Chosen by many',
      actions: (item) => marks(picks, item, keepingFocus),
    })}
  </section>`;
}
