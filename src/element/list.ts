/** `<covarec-list>`. Unlike the page's elements it does without Lit, which would be a sixth of its download. */
import { CovarecError, listFrom, type History, type ListResult, type Recommendation } from '../serving.ts';
import { resolveItemUrls } from './render-item.ts';
import { HISTORY_CHANGE, remember, remembered } from './history-store.ts';
import {
  toAttributeName,
  buildQuery,
  computeQueryKey,
  parseSetting,
  SETTINGS,
  type ListSettings,
} from './settings.ts';
import { ListView, type RenderItem, type State } from './view.ts';

export interface ListProperties extends Omit<ListSettings, 'history'> {
  get history(): History;
  set history(history: ListSettings['history']);
}

export interface ListEvents {
  /** A list was shown. */
  'covarec-load': CustomEvent<ListResult>;
  /** The query named items that the model does not know. */
  'covarec-unknown': CustomEvent<{ items: string[] }>;
  /** An item was clicked. `preventDefault` neither follows its link nor remembers it. */
  'covarec-select': CustomEvent<{ item: Recommendation; index: number }>;
  /** No list could be made. `preventDefault` keeps the error out of the console. */
  'covarec-error': CustomEvent<{ error: CovarecError }>;
}

/** After each of these a remembered history may differ: in this tab, in another, or while this page was in the back/forward cache. */
const HISTORY_EVENTS = [HISTORY_CHANGE, 'storage', 'pageshow'];

const NO_HISTORY: History = Object.freeze([]);

const resolveUrl = (url: string): string => new URL(url, document.baseURI).href;

async function fetchList(settings: ListSettings, remembered: History, reload: boolean): Promise<ListResult> {
  const { model, catalog, workerUrl } = settings;
  const files = { model: resolveUrl(model!), catalog: catalog && resolveUrl(catalog), workerUrl };
  return listFrom(files, buildQuery(settings, remembered), reload);
}

/** A server has no DOM, and must still be able to import this. */
const Base = (globalThis.HTMLElement ?? Object) as new () => HTMLElement & ListProperties;

export class CovarecList extends Base {
  static observedAttributes = SETTINGS.map(toAttributeName);

  static {
    for (const name of SETTINGS) {
      Object.defineProperty(this.prototype, name, {
        get(this: CovarecList) {
          return this.#settings[name] ?? (name === 'history' ? NO_HISTORY : undefined);
        },
        set(this: CovarecList, value: unknown) {
          this.#settings[name] = parseSetting(name, value) as never;
          this.#schedule();
        },
      });
    }
  }

  readonly #settings: ListSettings = {};
  readonly #view = new ListView(this, (item, index) => this.#select(item, index));
  #renderItem?: RenderItem;
  /** The `renderItem` that made what is shown. */
  #renderedBy?: RenderItem;
  /** The key of the last query. Frameworks assign equal arrays on every render, and those must cause no request. */
  #queryKey?: string;
  #refreshing = false;
  /** Counts requests, so that a late response to an earlier one is dropped. */
  #requestId = 0;
  /** The `similarTo` that was last remembered as viewed. */
  #viewed?: string;

  /** What is shown now. */
  get items(): Recommendation[] {
    return this.#view.items;
  }

  /** Renders an item in the page's own way. A string is shown as text. */
  get renderItem(): RenderItem | undefined {
    return this.#renderItem;
  }

  set renderItem(render: RenderItem | undefined) {
    this.#renderItem = render || undefined;
    this.#schedule();
  }

  /** Repeats the request, as after an error, and reloads the catalog. */
  refresh(): void {
    this.#refreshing = true;
    this.#queryKey = undefined;
    this.#schedule();
  }

  connectedCallback(): void {
    // Properties that were set before the element was defined hide the accessors.
    for (const name of [...SETTINGS, 'renderItem' as const].filter((name) => Object.hasOwn(this, name))) {
      const value = this[name];
      delete this[name];
      this[name] = value as never;
    }
    for (const type of HISTORY_EVENTS) addEventListener(type, this.#schedule);
    this.#schedule();
  }

  disconnectedCallback(): void {
    for (const type of HISTORY_EVENTS) removeEventListener(type, this.#schedule);
  }

  attributeChangedCallback(attribute: string, _: string | null, value: string | null): void {
    this[SETTINGS[CovarecList.observedAttributes.indexOf(attribute)]] = value as never;
  }

  /** Also unsets a value that was given as a property. Vue unsets a number by assigning 0 and then calling this. */
  override removeAttribute(attribute: string): void {
    super.removeAttribute(attribute);
    if (CovarecList.observedAttributes.includes(attribute))
      this.attributeChangedCallback(attribute, null, null);
  }

  /** Changes that are made together cause one request. */
  readonly #schedule = (): void => queueMicrotask(() => this.isConnected && this.#update());

  /** The name of the remembered history, if there is one. */
  get #historyName(): string | undefined {
    const { remember } = this.#settings;
    return typeof remember === 'string' ? remember : remember ? '' : undefined;
  }

  #update(): void {
    const historyName = this.#historyName;
    const { similarTo } = this.#settings;
    if (historyName !== undefined && similarTo !== undefined && this.#viewed !== String(similarTo))
      remember({ item: (this.#viewed = String(similarTo)), event: 'view' }, historyName);
    const history = historyName === undefined ? [] : remembered(historyName);
    const queryKey = computeQueryKey(this.#settings, history);
    if (queryKey !== this.#queryKey) {
      this.#queryKey = queryKey;
      void this.#requestList(history);
    } else if (this.#renderedBy !== this.#renderItem) this.#show(this.#view.state, this.items);
  }

  async #requestList(history: History): Promise<void> {
    const requestId = ++this.#requestId;
    // This comes first, so that the worker and the downloads start while the page draws.
    const pending = this.#settings.model && fetchList(this.#settings, history, this.#refreshing);
    this.#refreshing = false;
    // An earlier list stays until the next is ready, so that the page does not jump.
    if (!pending || this.items.length === 0) this.#show('loading');
    this.#view.busy = Boolean(pending);
    if (!pending) return;
    try {
      const result = await pending;
      if (requestId !== this.#requestId) return;
      const items = result.items.map(resolveItemUrls);
      this.#view.busy = false;
      if (!this.#show(items.length === 0 ? 'empty' : result.popular ? 'popular' : 'ready', items)) return;
      if (result.unknown.length > 0) this.#emit('covarec-unknown', { items: result.unknown });
      this.#emit('covarec-load', { ...result, items });
    } catch (cause) {
      if (requestId === this.#requestId) this.#fail(cause);
    }
  }

  /** False if the page's `renderItem` threw. */
  #show(state: State, items?: Recommendation[]): boolean {
    try {
      this.#view.show(state, items, (this.#renderedBy = this.#renderItem));
      return true;
    } catch (cause) {
      this.#fail(cause);
      return false;
    }
  }

  #fail(cause: unknown): void {
    const error = cause instanceof CovarecError ? cause : new CovarecError('BAD_OPTION', String(cause));
    this.#view.busy = false;
    this.#view.show('error');
    if (this.#emit('covarec-error', { error })) console.error(error);
  }

  #select(item: Recommendation, index: number): boolean {
    const isAccepted = this.#emit('covarec-select', { item, index });
    if (isAccepted && this.#historyName !== undefined)
      remember({ item: item.item, event: 'view' }, this.#historyName);
    return isAccepted;
  }

  /** False if a listener prevented the default. */
  #emit<Type extends keyof ListEvents>(type: Type, detail: ListEvents[Type]['detail']): boolean {
    return this.dispatchEvent(
      new CustomEvent(type, { detail, bubbles: true, composed: true, cancelable: true }),
    );
  }
}
