import { html, nothing, type TemplateResult } from 'lit';
import { decimal, integer, percent, userName } from '../format.ts';
import { name } from '../parts/item.ts';
import { modelCard } from '../parts/model-card.ts';
import { categoryFilter, recommendationList } from '../parts/recommendation-list.ts';
import { failure, notice, type Part } from '../parts/status.ts';
import { steeringCard } from '../parts/steering-card.ts';
import { trainingStatus } from '../parts/training.ts';
import { userPicker } from '../parts/user-picker.ts';
import type { Users } from '../state/users.ts';
import type { Session } from '../state/session.ts';
import { type Settings, STEPS } from '../state/settings.ts';
import type { View } from './view.ts';

const PREVIEW_LENGTH = 3;

export const view: View = (session) => () =>
  session.data.loaded?.ratings.summary.users === 0
    ? noUsers(session.settings)
    : html`${trainingStatus(session.trainer, session.settings)}
        <div class="workbench">${listCard(session)} ${steeringCard(session)} ${modelCard(session)}</div>`;

const noUsers = (settings: Settings): TemplateResult =>
  notice({
    tone: 'info',
    title: 'This data names no users',
    text: 'It can still give a list for the items that you pick, and lists for a site.',
    action: { label: 'Pick some items', run: () => settings.show('me') },
  });

function listCard(session: Session): TemplateResult {
  const { users, list, profile, data } = session;
  const user = users.current?.user;
  const rated = data.loaded?.ratings.summary.kind === 'ratings';
  return html`<section class="card results" aria-labelledby="results-title">
    <div class="card-head" aria-live="polite">
      <h2 id="results-title">Recommended for <bdi>${user === undefined ? '…' : userName(user)}</bdi></h2>
      ${steeringState(session)}
    </div>
    <div class="toolbar">${userPicker(users)} ${categoryFilter(list, profile.value)}</div>
    ${failure(users.history)} ${history(users, rated)}
    ${recommendationList(list, session.ratingModel, { retraining: session.trainer.busy, because: `Because they ${rated ? 'rated' : 'had'}`, otherwise: 'Not tied to any one of their items' })}
  </section>`;
}

function steeringState({ list }: Session): Part {
  const from = list.listing.value?.steered?.from;
  if (from === undefined) return nothing;
  if (list.isSteered) return html`<span class="badge steered">This user is steered</span>`;
  const step = Math.ceil(Number((STEPS * from).toFixed(6)));
  return html`<span class="hint">Not steered until the slider reaches ${percent(step / STEPS)}</span>`;
}

function history(users: Users, rated: boolean): TemplateResult {
  const [items, total] = [users.history.value ?? [], users.current?.ratings ?? 0];
  return html`<details class="history">
    <summary>
      <strong>History (${integer(total)})</strong>
      <span class="hint"
        >${items.slice(0, PREVIEW_LENGTH).map((item, index) => html`${index > 0 ? ' · ' : ''}${name(item)}`)}</span
      >
    </summary>
    <ul class="chips scroller short" tabindex="0" aria-label="History">
      ${items.map(
        (item) =>
          html`<li class="chip">
            ${name(item)}
            ${item.rating === undefined ? nothing : html`<b>${rated ? '★' : '×'} ${decimal(item.rating)}</b>`}
          </li>`,
      )}
    </ul>
    ${items.length > 0 && total > items.length ? html`<p class="hint">The first ${integer(items.length)} are shown. <button class="link" @click=${() => users.showMoreHistory()}>Show more</button></p>` : nothing}
  </details>`;
}
