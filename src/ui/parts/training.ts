import { html, nothing } from 'lit';
import type { Settings } from '../state/settings.ts';
import type { SuitedModel } from '../state/suited-model.ts';
import type { Trainer } from '../state/trainer.ts';
import { notice, type Part, progress } from './status.ts';

/** Why a model is not the one that the settings ask for, and what to do about it. */
export function trainingStatus(trainer: Trainer, settings: Settings): Part {
  const meanwhile = trainer.value ? ' The previous model is still on show.' : '';
  const action = { label: 'Use the default settings', run: () => settings.reset() };
  if (trainer.error)
    return notice({
      tone: 'error',
      title: 'Could not train',
      text: trainer.error.message + meanwhile,
      action,
    });
  if (!trainer.paused) return nothing;
  return html`<div class="notice info" role="status">
    <div><strong>Training did not finish.</strong> It will not start again until you ask.${meanwhile}</div>
    <button @click=${() => trainer.resume()}>Train again</button>
    <button @click=${action.run}>${action.label}</button>
  </div>`;
}

/** The same for a view's own model, whose progress the page's frame does not show. */
export function suitedStatus({ trainer, isOwn }: SuitedModel, settings: Settings): Part {
  return html`${isOwn ? progress(trainer, 'Training', () => trainer.pause()) : nothing}
  ${trainingStatus(trainer, settings)}`;
}
