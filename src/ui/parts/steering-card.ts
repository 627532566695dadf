import { html, nothing, type TemplateResult } from 'lit';
import { guard } from 'lit/directives/guard.js';
import { live } from 'lit/directives/live.js';
import { popularityChart } from '../charts/popularity.ts';
import { valueOf } from '../elements/page-element.ts';
import { counted, percent } from '../format.ts';
import type { Session } from '../state/session.ts';
import { STEPS } from '../state/settings.ts';
import type { Steering } from '../state/steering.ts';
import { radios } from './fields.ts';
import { failure } from './status.ts';
import { tile } from './tile.ts';

// The element takes up its properties once its code has come. The lists need none of that code.
import('../elements/chart-figure.ts').catch(() => {});

export function steeringCard({ settings, steering, data, trainer }: Session): TemplateResult {
  const { step } = settings;
  const popularity = steering.popularity.value;
  const expected = Boolean(trainer.value) || trainer.busy || data.reading.busy;
  return html`<section class="card steering" aria-labelledby="steering-title">
    <h2 id="steering-title">Beyond the best sellers</h2>
    <div class="slider">
      <label for="share">Users steered to less popular items (nᵤ)</label>
      <strong aria-hidden="true">${percent(step / STEPS)}</strong>
      <input
        id="share"
        type="range"
        min="0"
        max="1"
        step=${1 / STEPS}
        aria-valuetext="${percent(step / STEPS)} of users"
        .value=${live(String(step / STEPS))}
        @input=${(event: Event) => settings.setStep(Math.round(STEPS * Number(valueOf(event))))}
      />
    </div>
    ${failure(steering.popularity)}
    <chart-figure
      .chart=${guard([popularity, step], () => popularityChart(popularity, step))}
      .source=${`${data.loaded?.source.name}, ${settings.labelOf(trainer.value?.model.info.method ?? '')}`}
    ></chart-figure>
    <div class="tiles">${gain(steering, step, expected)} ${cost(steering, step, expected)}</div>
    ${radios(
      'Penalty',
      [
        ['quota', 'Quota'],
        ['paper', "The paper's Eq. 18", !steering.allowsPaperPenalty],
      ],
      steering.penalty,
      (penalty) => settings.address.set({ penalty: penalty === 'paper' ? penalty : undefined }),
    )}
    <p class="hint">
      ${
        steering.penalty === 'paper'
          ? 'Eq. 18 is acting: it lowers popular items inside the model, and is the gentler of the two.'
          : 'The quota is acting: steered lists swap half of their popular items.'
      }
      ${steering.allowsPaperPenalty ? nothing : 'Eq. 18 needs the user-based model.'}
    </p>
  </section>`;
}

function gain({ popularity: { value } }: Steering, step: number, expected: boolean): TemplateResult {
  const label = 'Popular share';
  if (!value) return tile(label, expected ? '…' : '–', '');
  const mean = (shares: number[]): string =>
    percent(shares.reduce((a, b) => a + b, 0) / (shares.length || 1));
  const note =
    step > 0
      ? `${mean(value.shares[0])} without steering`
      : `of places go to the ${counted(value.popular.length, 'best seller')}`;
  return tile(label, mean(value.shares[step]), note);
}

function cost({ cost }: Steering, step: number, expected: boolean): TemplateResult {
  const label = 'Accuracy (recall)';
  if (!expected) return tile(label, '–', 'There is no model to measure');
  if (cost.paused)
    return tile(label, '–', html`<button class="link" @click=${() => cost.resume()}>Measure it</button>`);
  if (!cost.value) return cost.error ? tile(label, '–', cost.error.message) : tile(label, '…', 'Measuring');
  const { recall } = cost.value;
  const note =
    step > 0 ? `${percent(recall[0], 1)} without steering` : "of a user's hidden items found, on average";
  return tile(label, percent(recall[step], 1), note);
}
