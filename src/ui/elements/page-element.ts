import { LitElement } from 'lit';

/** An element that draws into the page itself, so that the page's styles, labels and ids reach it. */
export class PageElement extends LitElement {
  protected override createRenderRoot(): HTMLElement {
    return this;
  }

  protected emit<T>(type: string, detail: T): void {
    this.dispatchEvent(new CustomEvent(type, { detail }));
  }
}

/** The value of the control that an event came from. */
export const valueOf = (event: Event): string => (event.target as HTMLInputElement).value;
