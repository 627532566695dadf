import { html, nothing, type TemplateResult } from 'lit';
import type { ModelInfo, Recommendation } from '../../index.ts';
import { decimal, described, percent } from '../format.ts';
import type { Settings } from '../state/settings.ts';
import { name } from './item.ts';
import { notes, type Part } from './status.ts';

/** What the model learned: its settings as used, what it tried, and NMF's components as titles. */
export function modelDetails(
  settings: Settings,
  info?: ModelInfo,
  components: Recommendation[][] = [],
): Part {
  if (!info) return nothing;
  const showComponents = (): void =>
    info.method === 'covariance'
      ? settings.address.set({ reduction: 'nmf' })
      : settings.reset({ reduction: 'nmf' });
  return html`<section class="card" aria-labelledby="inside-title">
    <h2 id="inside-title">Inside the model</h2>
    <p class="lead">
      <strong>${settings.labelOf(info.method)}.</strong>
      ${info.explainedVariance === undefined ? nothing : `Its components capture ${percent(info.explainedVariance, 1)} of the variance.`}
      ${components.length > 0 ? 'Each component is a taste that it found by itself, shown here by its heaviest items.' : nothing}
    </p>
    <p class="hint">${described(info.options)}</p>
    ${notes(info.notes)} ${members(settings, info)}
    ${
      components.length > 0
        ? html`<div class="components">${components.map(component)}</div>`
        : html`<div class="actions">
            <button @click=${showComponents}>Show the tastes that NMF finds</button>
            <span class="hint"
              >This switches to the covariance model with NMF, whose components read as lists of titles.</span
            >
          </div>`
    }
  </section>`;
}

function component(items: Recommendation[], index: number): TemplateResult {
  return html`<div class="tile">
    <h3>Taste ${index + 1}</h3>
    <ol aria-label="Taste ${index + 1}">
      ${items.map((item) => html`<li>${name(item)}</li>`)}
    </ol>
  </div>`;
}

function members(settings: Settings, { members, predictsRatings }: ModelInfo): Part {
  if (!members) return nothing;
  return html`<div class="scroller" tabindex="0" role="group" aria-label="What it tried">
    <table class="numbers">
      <thead>
        <tr>
          <th scope="col">Method</th>
          <th scope="col" class="wordy">Settings</th>
          <th scope="col">${predictsRatings ? 'Error (RMSE)' : 'Score (NDCG)'}</th>
          <th scope="col">Weight</th>
        </tr>
      </thead>
      <tbody>
        ${members.map(
          ({ method, options, validation, weight }) =>
            html`<tr>
              <th scope="row">${settings.labelOf(method)}</th>
              <td class="wordy">${described(options)}</td>
              <td>${predictsRatings ? validation.toFixed(3) : percent(validation, 1)}</td>
              <td>${weight > 0 ? decimal(weight) : '–'}</td>
            </tr>`,
        )}
      </tbody>
    </table>
  </div>`;
}
