import { html, nothing, type TemplateResult } from 'lit';
import { customElement, property } from 'lit/decorators.js';
import elementFiles from 'virtual:element-files';
import type { Item } from '../../index.ts';
import { itemName } from '../format.ts';
import type { Placement } from '../site/placements.ts';
import { PageElement } from './page-element.ts';

/** Defines `<covarec-list>` from the very file that goes into the zip. */
export function defineElement(): Promise<unknown> {
  const script = new Blob([elementFiles['element.js']], { type: 'text/javascript' });
  return import(/* @vite-ignore */ URL.createObjectURL(script));
}

/** The element's own cards show images, and this page asks other sites for nothing. */
const card = (item: Item): HTMLElement =>
  Object.assign(document.createElement('button'), {
    className: 'product',
    dir: 'auto',
    textContent: itemName(item),
  });

/** One placement, run by the real element on a published file. It emits `choose` with an item. */
@customElement('site-preview')
export class SitePreview extends PageElement {
  @property({ attribute: false }) placement!: Placement;
  @property({ attribute: false }) modelUrl = '';
  /** Stands in for what a site would remember, so that the preview stores nothing. */
  @property({ attribute: false }) history: string[] = [];

  override render(): TemplateResult {
    const { heading, attributes } = this.placement;
    const given = (name: string): string | typeof nothing => attributes[name] ?? nothing;
    return html`<h4>${heading}</h4>
      <covarec-list
        role="group"
        aria-label=${heading}
        model=${this.modelUrl}
        history=${attributes.remember === undefined ? nothing : JSON.stringify(this.history)}
        similar-to=${given('similar-to')}
        bought-together=${given('bought-together')}
        trending=${given('trending')}
        count=${given('count')}
        where=${given('where')}
        max-per=${given('max-per')}
        diversity=${given('diversity')}
        boost=${given('boost')}
        pin=${given('pin')}
        .renderItem=${card}
        @covarec-select=${({ detail }: CustomEvent<{ item: Item }>) => this.emit('choose', detail.item)}
      ></covarec-list>`;
  }
}
