import { html, nothing, type TemplateResult } from 'lit';
import type { CovarecError, Note } from '../../index.ts';
import type { Progress } from '../../index.ts';
import type { Notice } from '../state/host.ts';
import { icon } from './icons.ts';

export type Part = TemplateResult | typeof nothing;

interface Job {
  busy: boolean;
  progress?: Progress;
  error?: Error;
}

/** A bar for work under way. Its style holds it back for a moment, so that quick work shows nothing. */
export function progress({ busy, progress }: Job, doing: string, stop: () => void): Part {
  if (!busy) return nothing;
  return html`<div class="progress">
    <span><bdi>${doing}…</bdi> <span class="hint">${progress?.stage}</span></span>
    <progress aria-label=${doing} value=${progress?.fraction || nothing}></progress>
    <button @click=${stop}>Stop</button>
  </div>`;
}

export function failure({ error }: Job, formatNote = (note: Note): string => note.message): Part {
  const note = (error as CovarecError | undefined)?.note;
  return error
    ? html`<p class="notice error" role="alert">${note ? formatNote(note) : error.message}</p>`
    : nothing;
}

export function notice({ tone, title, text, links, action }: Notice, dismiss?: () => void): TemplateResult {
  return html`<div class="notice ${tone}" role=${tone === 'error' ? 'alert' : 'status'}>
    <div>
      <strong>${title}.</strong> ${text}
      ${links?.map(({ href }) => html`<a class="link-line" href=${href} target="_blank" rel="noreferrer">${href}</a>`)}
    </div>
    ${action ? html`<button @click=${() => (dismiss?.(), action.run())}>${action.label}</button>` : nothing}
    ${dismiss ? html`<button class="icon" aria-label="Dismiss" @click=${dismiss}>${icon('close')}</button>` : nothing}
  </div>`;
}

export function notes(texts: readonly string[] | undefined): Part {
  if (!texts?.length) return nothing;
  return html`<ul class="notes">
    ${texts.map((text) => html`<li>${text}</li>`)}
  </ul>`;
}
