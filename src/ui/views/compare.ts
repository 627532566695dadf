import { html, nothing, type TemplateResult } from 'lit';
import { guard } from 'lit/directives/guard.js';
import { styleMap } from 'lit/directives/style-map.js';
import type { Comparison, Note } from '../../index.ts';
import { blendChart, curvesChart, rankChart } from '../charts/comparison.ts';
import '../elements/chart-figure.ts';
import { described, duration, integer, percent } from '../format.ts';
import { select } from '../parts/fields.ts';
import { icon } from '../parts/icons.ts';
import { failure, notes, type Part, progress } from '../parts/status.ts';
import { MethodComparison } from '../state/method-comparison.ts';
import { BASELINE, type Entry, type Results, type SplitName, SPLITS } from '../state/results.ts';
import { saveMetrics } from '../state/exports.ts';
import type { Settings } from '../state/settings.ts';
import { conclude, whoWasTested } from '../state/conclusion.ts';
import '../styles/compare.css';
import type { View } from './view.ts';

const COLUMNS = [
  ['ndcg', 'Hits near the top', 'NDCG'],
  ['recall', 'Hidden items found', 'recall'],
  ['precision', 'Places that hit', 'precision'],
  ['ndcgFull', 'Whole ranking', 'full NDCG'],
  ['coverage', 'Catalog shown', 'coverage'],
  ['popularShare', 'Best sellers', 'popular share'],
] as const;

type Finished = Entry & { result: Comparison };

export const view: View = (session) => {
  const { settings, data } = session;
  const comparison = new MethodComparison(session);
  return () => {
    const { results, run, splits, outdatedBy } = comparison;
    const name = data.loaded?.source.name ?? '';
    const finished = results?.entries.filter((entry): entry is Finished => entry.result !== undefined) ?? [];
    return html`<section class="card" aria-labelledby="compare-title">
        <h2 id="compare-title">Which method suits this data?</h2>
        <p class="lead">
          Some of what users chose is hidden, every method learns from the rest, and its lists of 20 are
          judged by how many of the hidden items they find, and how near the top. A plain best-seller list is
          the one to beat.
        </p>
        <div class="toolbar">
          ${select(
            'What to hide',
            splits.map((name) => [name, SPLITS[name].label]),
            comparison.split,
            (split) => settings.address.set({ split }),
          )}
          <button class="primary" ?disabled=${!session.profile.value} @click=${() => comparison.start()}>
            Compare the methods
          </button>
        </div>
        ${comparison.splitCheck.fresh?.map((note) => renderSplitWarning(note, settings))}
        ${progress(run, 'Comparing', () => run.stop())} ${failure(run)}
        ${outdatedBy.length > 0 ? html`<p class="callout warning" role="status"><strong>These results are out of date.</strong> Changed since: ${outdatedBy.join('; ')}. Compare again to bring them up to date.</p>` : nothing}
        <div role="status">
          ${results ? conclusionCallout(results, finished, run.busy, settings) : nothing}
        </div>
        ${results ? table(results.entries, () => (run.busy ? 'Waiting…' : 'Not run')) : table(comparison.candidates, ({ help }) => help)}
        ${
          results && finished.length > 0
            ? html`<p class="hint">
                  Hidden: ${SPLITS[results.split].label.toLowerCase()}. ${whoWasTested(finished[0].result)}
                  The first four figures are means over the tested users.
                </p>
                ${notes([...new Set([...finished[0].result.notes, ...results.errors])])}
                <div class="actions">
                  <button
                    @click=${() =>
                      saveMetrics(
                        name,
                        results.split,
                        finished.map(({ result }) => result),
                      )}
                  >
                    ${icon('download')} Metrics as CSV
                  </button>
                </div>`
            : nothing
        }
      </section>
      ${results && finished.length > 0 ? charts(results, name) : nothing}`;
  };
};

function renderSplitWarning({ params }: Note, settings: Settings): TemplateResult {
  const { hasNewUsers, testableCount, heldOutCount, unit, remedies } = params;
  const suggested = remedies?.[0]?.options?.split;
  const split = (suggested === 'folds' ? 'folds10' : suggested) as SplitName | undefined;
  return html`<div class="callout warning split-warning" role="status">
    <div>
      <strong
        >${unit ? `This choice can test only ${integer(testableCount as number)} of ${integer(heldOutCount as number)} ${unit}.` : 'This choice does not test new visitors.'}</strong
      >
      ${hasNewUsers ? html`<p>Most of the latest users in this log are new, as in a click log.</p>` : nothing}
    </div>
    ${split ? html`<button @click=${() => settings.address.set({ split })}>Hide ${SPLITS[split].label.toLowerCase()}</button>` : nothing}
  </div>`;
}

function conclusionCallout(
  { entries }: Results,
  finished: Finished[],
  running: boolean,
  settings: Settings,
): Part {
  const baseline = finished.find(({ method }) => method === BASELINE);
  const methods = finished.filter((entry) => entry !== baseline);
  if (!baseline || methods.length === 0) return nothing;
  const { headline, detail, winner } = conclude(baseline, methods);
  const untried = entries.filter(({ result, error }) => !result && !error).length;
  const standing = running
    ? 'So far'
    : `No verdict: ${untried} of ${entries.length} methods were not run. So far`;
  const use = ({ options: { method, ...options } }: Entry): void =>
    settings.chooseMethod(method, {
      ...Object.fromEntries(Object.entries(options).map(([name, value]) => [name, String(value)])),
      view: undefined,
    });
  return html`<div class="callout conclusion">
    <div>
      <span class="hint">${untried > 0 ? standing : 'Verdict'}</span>
      <strong>${headline}</strong>
      <p>${detail}</p>
    </div>
    ${winner ? html`<button class="primary" @click=${() => use(winner)}>Use this method</button>` : nothing}
  </div>`;
}

function table(entries: readonly Entry[], meanwhile: (entry: Entry) => string): TemplateResult {
  const best = Math.max(...entries.map(({ result }) => result?.ndcg ?? 0));
  const cells = (result: Comparison): TemplateResult =>
    html`${COLUMNS.map(
        ([metric, label]) =>
          html`<td class=${metric} data-label=${label}>
            ${
              metric === 'ndcg'
                ? html`<span class="meter"
                    ><i style=${styleMap({ width: percent(result.ndcg / (best || 1)) })}></i
                  ></span>`
                : nothing
            }
            ${percent(result[metric], 1)}
            ${result.spread ? html`<span class="hint">±${(100 * result.spread[metric]).toFixed(1)}</span>` : nothing}
          </td>`,
      )}
      <td data-label="Time to train">${duration(result.seconds)}</td>`;
  return html`<div class="scroller" tabindex="0" role="group" aria-label="Results">
    <table class="numbers stacking" aria-label="Methods side by side">
      <thead>
        <tr>
          <th scope="col">Method</th>
          ${COLUMNS.map(([, plain, term]) => html`<th scope="col">${plain} <small>${term}</small></th>`)}
          <th scope="col">Time <small>to train</small></th>
        </tr>
      </thead>
      <tbody>
        ${entries.map(
          (entry) =>
            html`<tr>
              <th scope="row">${entry.label} <small>${described(entry.options)}</small></th>
              ${
                entry.result
                  ? cells(entry.result)
                  : html`<td class="hint wordy" colspan=${COLUMNS.length + 1}>
                      ${entry.error ?? meanwhile(entry)}
                    </td>`
              }
            </tr>`,
        )}
      </tbody>
    </table>
  </div>`;
}

function charts({ entries, byRank, blend, split }: Results, name: string): TemplateResult {
  const source = `${name}. Hidden: ${SPLITS[split].label.toLowerCase()}`;
  return html`<div class="gallery">
    <chart-figure
      class="card"
      .chart=${guard([entries], () => curvesChart(entries))}
      .source=${source}
    ></chart-figure>
    ${byRank.length > 0 ? html`<chart-figure class="card" .chart=${guard([byRank], () => rankChart(byRank))} .source=${source}></chart-figure>` : nothing}
    ${blend ? html`<chart-figure class="card" .chart=${guard([blend], () => blendChart(blend))} .source=${`${name}. Hidden: the ensemble's own share, at random`}></chart-figure>` : nothing}
  </div>`;
}
