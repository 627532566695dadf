import { html, nothing } from 'lit';
import { guard } from 'lit/directives/guard.js';
import type { ReadOptions } from '../../index.ts';
import { withOptions } from '../state/corrections.ts';
import type { Data } from '../state/data.ts';
import { changed } from '../state/kept/data-set.ts';
import { icon } from './icons.ts';
import type { Part } from './status.ts';

/** Asks how to read a table that the reader refused. */
export function columnsPrompt(data: Data): Part {
  if (!data.refused) return nothing;
  const { plan, report, text } = data.refused;
  const read = ({ detail }: CustomEvent<ReadOptions>): void => void data.answer(withOptions(detail));
  const editor = (): Part => {
    // The element takes up its properties once its code has come.
    void import('../elements/column-editor.ts');
    return html`<column-editor
      asking
      .report=${report}
      .options=${changed(plan.set, plan.change).options}
      @read=${read}
    ></column-editor>`;
  };
  return html`<section class="card asking" aria-labelledby="question-title">
    <div class="card-head">
      <h2 id="question-title">How should <bdi>${report.name}</bdi> be read?</h2>
      <button class="icon" aria-label="Dismiss" @click=${() => data.dismiss()}>${icon('close')}</button>
    </div>
    <p role="alert">${text}</p>
    ${guard([report], editor)}
  </section>`;
}
