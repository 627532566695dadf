/** What a list shows: its message and its rows. */
import type { Recommendation } from '../serving.ts';
import { captureFocus } from './focus.ts';
import { renderCard, renderTemplate, createPart } from './render-item.ts';
import { STYLES } from './styles.ts';

export type RenderItem = (item: Recommendation, index: number) => Node | string;

/** The message of each state, unless the page fills the slot of that name. */
const MESSAGES = {
  loading: 'Loading recommendations…',
  ready: '',
  popular: 'Popular items',
  empty: 'Nothing to recommend.',
  error: 'Recommendations are not available.',
};
export type State = keyof typeof MESSAGES;

/** A worker starts only while the page's thread is free, and laying out the first text would hold that up. */
const LOADING_DELAY_MS = 50;

/** Marks the children that the element adds. A clone, or a page restored from its HTML, has them too. */
const RENDERED = 'data-covarec-rendered';

/** Shared by all lists. It is filled when the first is shown, by when the worker is on its way. */
let sheet: CSSStyleSheet;

function createSlot(name: string, ...fallback: (Node | string)[]): HTMLSlotElement {
  const slot = Object.assign(document.createElement('slot'), { name });
  slot.append(...fallback);
  return slot;
}

export class ListView {
  readonly #host: HTMLElement;
  readonly #onSelect: (item: Recommendation, index: number) => boolean;
  readonly #status = createPart('div', 'status', { role: 'status' });
  readonly #list = createPart('ol', 'list', { role: 'list', hidden: true });
  state: State = 'loading';
  items: Recommendation[] = [];

  /** If `onSelect` returns false, a link is not followed. */
  constructor(host: HTMLElement, onSelect: (item: Recommendation, index: number) => boolean) {
    [this.#host, this.#onSelect] = [host, onSelect];
    const root = host.attachShadow({ mode: 'open' });
    root.adoptedStyleSheets = [(sheet ??= new CSSStyleSheet())];
    root.append(this.#status, this.#list);
  }

  set busy(busy: boolean) {
    this.#list.ariaBusy = busy ? 'true' : null;
  }

  show(state: State, items: Recommendation[] = [], renderItem?: RenderItem): void {
    const host = this.#host;
    if (sheet.cssRules.length === 0) sheet.replaceSync(STYLES);
    // Vue's hydration unwraps a `<template>`, so any child can be the template. No slot shows it.
    const template = host.querySelector(':scope > :is(template, [slot=template])');
    const render = renderItem ?? (template && ((item: Recommendation) => renderTemplate(template, item)));
    const hasPlaceholder = items.some(({ image }) => image);

    // The page's own renderings are children of the host, so that its styles apply.
    const rendered: HTMLElement[] = [];
    const rows = items.map((item, index) => {
      const name = `item-${index}`;
      if (render) {
        rendered[index] = Object.assign(document.createElement('div'), { slot: name });
        rendered[index].toggleAttribute(RENDERED);
        rendered[index].append(render(item, index));
      }
      const row = createPart(
        'li',
        'item',
        {},
        createSlot(name, render ? '' : renderCard(item, hasPlaceholder)),
      );
      row.dataset.item = item.item;
      row.onclick = (event) => this.#onSelect(item, index) || event.preventDefault();
      return row;
    });

    const restoreFocus = captureFocus(this.#list, this.#status);
    for (const child of host.querySelectorAll(`:scope > [${RENDERED}]`)) child.remove();
    host.append(...rendered);
    this.#list.replaceChildren(...rows);
    this.#list.hidden = rows.length === 0;
    if (this.#status.firstElementChild?.getAttribute('name') !== state)
      this.#status.replaceChildren(MESSAGES[state] && createSlot(state, this.#createFallback(state, items)));
    host.setAttribute('state', state);
    [this.state, this.items] = [state, items];
    restoreFocus();
  }

  /** While there is no list, the page's children that name no slot are its fallback content. */
  #createFallback(state: State, items: Recommendation[]): Node | string {
    const fallbackChild = this.#host.querySelector(':scope > :not([slot], template, style, script)');
    if (fallbackChild && items.length === 0) return createSlot('');
    if (state !== 'loading') return MESSAGES[state];
    const text = new Text();
    setTimeout(() => (text.data = MESSAGES.loading), LOADING_DELAY_MS);
    return text;
  }
}
