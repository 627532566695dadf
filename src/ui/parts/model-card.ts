import { html, nothing, type TemplateResult } from 'lit';
import { live } from 'lit/directives/live.js';
import type { ModelInfo, OptionInfo } from '../../index.ts';
import { valueOf } from '../elements/page-element.ts';
import { counted, inWords } from '../format.ts';
import type { Session } from '../state/session.ts';
import type { Settings } from '../state/settings.ts';
import { type Choices, radios, select } from './fields.ts';
import { icon } from './icons.ts';
import { notes, type Part } from './status.ts';

/** The options that are always visible, in this order. The rest are under "More settings". */
const PROMINENT = new Map([
  ['formulation', 'Formulation'],
  ['reduction', 'Find tastes by'],
  ['rank', 'Taste dimensions (rank)'],
  ['neighbors', 'Neighbors to lean on'],
]);
const CHOICE_LABELS = new Map([
  ['user', 'User-based'],
  ['item', 'Item-based'],
  ['pca', 'PCA'],
  ['nmf', 'NMF'],
]);
const YES_NO: Choices = [
  ['true', 'Yes'],
  ['false', 'No'],
];

export function methodPicker(settings: Settings, chosen: string): TemplateResult {
  const choices = settings.catalog?.methods.map(({ name, label }) => [name, label] as const) ?? [];
  return select('Method', choices, chosen, (method) => settings.chooseMethod(method));
}

export function modelCard(session: Session): TemplateResult {
  const { settings, trainer } = session;
  const { declared, methodName, method } = settings;
  const info = trainer.fresh?.model.info;
  const prominent = [...PROMINENT.keys()].flatMap((key) => declared.filter(([name]) => name === key));
  const others = declared.filter(([name]) => !PROMINENT.has(name));
  return html`<section class="card model" aria-labelledby="model-title">
    <h2 id="model-title">Model</h2>
    ${methodPicker(settings, methodName)}
    <p class="hint">${method?.help}</p>
    ${prominent.map(([name, option]) => control(settings, name, option, info))} ${notes(info?.notes)}
    ${methodName === 'auto' ? choiceMade(session, info) : nothing}
    <details>
      <summary>More settings</summary>
      ${others.map(
        ([name, option]) =>
          html`${control(settings, name, option, info)}
            <p class="hint help">${option.help}</p>`,
      )}
    </details>
    <button class="primary" @click=${() => settings.chooseMethod('auto')}>
      ${icon('spark')} Find the best model
    </button>
    <div class="actions even">
      <button @click=${() => settings.usePaperSettings()}>Paper's settings</button>
      <button @click=${() => settings.reset()}>Reset</button>
    </div>
  </section>`;
}

function control(settings: Settings, name: string, option: OptionInfo, info?: ModelInfo): TemplateResult {
  const label = PROMINENT.get(name) ?? inWords(name);
  const text = settings.address.params[name] ?? String(option.default ?? '');
  if (option.type === 'choice' || option.type === 'boolean') {
    const choices = option.choices?.map(
      (value) => [value, CHOICE_LABELS.get(value) ?? inWords(value)] as const,
    );
    const change = (value: string): void => settings.address.set({ [name]: value });
    return radios(label, choices ?? YES_NO, text || String(info?.options[name]), change, option.help);
  }
  const used = option.default ?? info?.options[name];
  return html`<label class="field inline" title=${option.help}>
    <span>${label}</span>
    <input
      type="number"
      min=${option.min ?? nothing}
      max=${option.max ?? nothing}
      step=${option.type === 'integer' ? 1 : 'any'}
      placeholder=${typeof used === 'number' ? Number(used.toPrecision(4)) : nothing}
      .value=${live(text)}
      @input=${(event: Event) => settings.address.edit(name, valueOf(event))}
    />
  </label>`;
}

function choiceMade(session: Session, info: ModelInfo | undefined): Part {
  if (!info?.members) return nothing;
  const chosen = new Set(
    info.members.filter(({ weight }) => weight > 0).map(({ method }) => session.settings.labelOf(method)),
  );
  return html`<p class="callout">
    Tried ${counted(info.members.length, 'candidate')} and chose
    <strong>${new Intl.ListFormat('en-US').format(chosen)}</strong>.
    <button class="link" @click=${() => session.showComparison()}>See how good it is</button>
  </p>`;
}
