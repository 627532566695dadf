import { html, type TemplateResult } from 'lit';

/** One large figure, with what it means. */
export function tile(label: string, value: string, note: unknown): TemplateResult {
  return html`<div class="tile" role="group" aria-label=${label}>
    <span>${label}</span><strong>${value}</strong><span class="hint">${note}</span>
  </div>`;
}
