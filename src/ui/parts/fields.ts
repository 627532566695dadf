import { html, nothing, type TemplateResult } from 'lit';
import { live } from 'lit/directives/live.js';
import { valueOf } from '../elements/page-element.ts';

export type Choices = readonly (readonly [value: string, label: string, disabled?: boolean])[];
type Change = (value: string) => void;

export function select(label: string, choices: Choices, chosen: string, change: Change): TemplateResult {
  return html`<label class="field">
    <span>${label}</span>
    <select aria-label=${label} @change=${(event: Event) => change(valueOf(event))}>
      ${choices.map(([value, text]) => html`<option value=${value} .selected=${live(value === chosen)}>${text}</option>`)}
    </select>
  </label>`;
}

export function radios(
  label: string,
  choices: Choices,
  chosen: string,
  change: Change,
  help?: string,
): TemplateResult {
  return html`<fieldset class="field" role="radiogroup" title=${help ?? nothing}>
    <legend>${label}</legend>
    <div class="segments">
      ${choices.map(
        ([value, text, disabled]) =>
          html`<label>
            <input
              type="radio"
              name=${label}
              .checked=${live(value === chosen)}
              ?disabled=${disabled}
              @change=${() => change(value)}
            />
            <span>${text}</span>
          </label>`,
      )}
    </div>
  </fieldset>`;
}

/** Any file may be chosen: the reader judges by content, not by name. */
export function fileButton(label: string, take: (files: File[]) => void, look = ''): TemplateResult {
  const change = (event: Event): void => {
    const input = event.target as HTMLInputElement;
    const files = [...(input.files ?? [])];
    input.value = '';
    if (files.length > 0) take(files);
  };
  return html`<label class="button ${look}">${label}<input type="file" multiple @change=${change} /></label>`;
}
