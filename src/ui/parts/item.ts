import { html, type TemplateResult } from 'lit';
import type { Item, Profile } from '../../index.ts';
import { itemName } from '../format.ts';
import type { Choices } from './fields.ts';
import { icon } from './icons.ts';

const CATEGORIES_OFFERED = 200;

export const name = (item: Item): TemplateResult => html`<bdi>${itemName(item)}</bdi>`;
export const categories = ({ category }: Item): string => category?.split('|').slice(0, 3).join(' · ') ?? '';

/** The largest categories, after an empty choice that is labeled `none`. */
export const categoryChoices = ({ categories }: Profile, none: string): Choices => [
  ['', none],
  ...categories.slice(0, CATEGORIES_OFFERED).map(({ category }) => [category, category] as const),
];

/** An item that a click takes away. `verb` says how, to a screen reader. */
export function removableChip(verb: string, item: Item, remove: () => void): TemplateResult {
  return html`<button class="chip" aria-label="${verb} ${itemName(item)}" @click=${remove}>
    ${name(item)} ${icon('close')}
  </button>`;
}
