/** The entry `covarec/react`: the element as a component that also works where React renders on a server. */
import {
  Children,
  createElement,
  isValidElement,
  useEffect,
  useImperativeHandle,
  useState,
  useSyncExternalStore,
  type HTMLAttributes,
  type ReactElement,
  type ReactNode,
  type Ref,
} from 'react';
import './element.ts';
import type { CovarecList as ListElement, ListEvents, ListSettings } from './element.ts';
import type { Recommendation } from './serving.ts';
import { SETTINGS } from './element/settings.ts';

export { forget, remember, remembered } from './element.ts';

interface OwnProps extends ListSettings {
  ref?: Ref<ListElement>;
  /** Renders an item in place of its card. */
  renderItem?: (item: Recommendation, index: number) => ReactNode;
  /** This and the next three listen to the element's events: `covarec-load` and so on. */
  onLoad?: (event: ListEvents['covarec-load']) => void;
  onUnknown?: (event: ListEvents['covarec-unknown']) => void;
  onSelect?: (event: ListEvents['covarec-select']) => void;
  onError?: (event: ListEvents['covarec-error']) => void;
}

export type CovarecListProps = OwnProps & Omit<HTMLAttributes<ListElement>, keyof OwnProps>;

type Listeners = { [Type in keyof ListEvents]?: (event: ListEvents[Type]) => void };

const NO_ITEMS: Recommendation[] = [];

/** Returns what ends the listening. */
function listen(list: ListElement | null, listeners: Listeners): () => void {
  const controller = new AbortController();
  for (const [type, listener] of Object.entries(listeners))
    if (listener) list?.addEventListener(type, listener as EventListener, { signal: controller.signal });
  return () => controller.abort();
}

/** What the list shows now. React renders a change before the browser paints it. */
const useItems = (list: ListElement | null): Recommendation[] =>
  useSyncExternalStore(
    (onChange) => listen(list, { 'covarec-load': onChange }),
    () => list?.items ?? NO_ITEMS,
    () => NO_ITEMS,
  );

/**
 * Renders `<covarec-list>`.
 * @param props The element's settings, `renderItem`, listeners, and any HTML attributes.
 */
export function CovarecList(props: CovarecListProps): ReactElement {
  const { ref, children, renderItem, onLoad, onUnknown, onSelect, onError, ...rest } = props;
  const [list, setList] = useState<ListElement | null>(null);
  const items = useItems(renderItem ? list : null);
  useImperativeHandle(ref, () => list!, [list]);

  // Settings are assigned in the browser: hydration sets no property, and nothing may load before it has ended.
  useEffect(() => {
    if (list) for (const name of SETTINGS) list[name] = props[name] as never;
    return listen(list, {
      'covarec-load': onLoad,
      'covarec-unknown': onUnknown,
      'covarec-select': onSelect,
      'covarec-error': onError,
    });
  });

  const attributes = Object.entries(rest).filter(([name]) => !SETTINGS.includes(name as keyof ListSettings));
  // The HTML parser moves a template's children to where hydration cannot find them.
  const isTemplate = (child: ReactNode): boolean => isValidElement(child) && child.type === 'template';
  return createElement(
    'covarec-list',
    {
      ...Object.fromEntries(attributes),
      ref: setList,
      // The element sets its own `state`.
      suppressHydrationWarning: true,
    },
    Children.map(children, (child) => (!list && isTemplate(child) ? null : child)),
    items.map((item, index) =>
      createElement('div', { key: item.item, slot: `item-${index}` }, renderItem!(item, index)),
    ),
  );
}
