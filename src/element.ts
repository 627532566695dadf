/** The entry `covarec/element`. Importing it defines `<covarec-list>` where there is a DOM, and does nothing else. */
import type {} from 'vue';
import { CovarecList, type ListEvents } from './element/list.ts';
import type { ListSettings } from './element/settings.ts';
import type { ReactTag, VueTag } from './element/tag-types.ts';

export { forget, remember, remembered } from './element/history-store.ts';
export { CovarecList, type ListEvents, type ListSettings };

declare global {
  interface HTMLElementTagNameMap {
    'covarec-list': CovarecList;
  }
  // eslint-disable-next-line @typescript-eslint/no-empty-object-type
  interface GlobalEventHandlersEventMap extends ListEvents {}

  // eslint-disable-next-line @typescript-eslint/no-namespace
  namespace React.JSX {
    interface IntrinsicElements {
      'covarec-list': ReactTag;
    }
  }
}

declare module 'vue' {
  interface GlobalComponents {
    'covarec-list': VueTag;
  }
}

if (globalThis.customElements && !customElements.get('covarec-list'))
  customElements.define('covarec-list', CovarecList);
