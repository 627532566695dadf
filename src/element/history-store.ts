/** The visitor's history on their own device, for lists that have `remember`. */
import { CovarecError, type HistoryEntry, type Id } from '../serving.ts';

export interface RememberedEvent extends Pick<HistoryEntry, 'event' | 'rating' | 'liked'> {
  item: string;
  /** Seconds since 1970. */
  time: number;
}

/** Dispatched on `window` when this tab changes a history. The browser tells other tabs by `storage`. */
export const HISTORY_CHANGE = 'covarec-remember';

/** Past this many, the oldest events are dropped. */
const MAX_EVENTS = 100;

/** An invalid event is never stored or used, since it would break every later list. */
const VALIDATORS: Record<string, (value: never) => boolean> = {
  item: (item) => typeof item === 'string' && item !== '',
  time: (time: number) => Number.isInteger(time) && time >= 0 && time < 2 ** 32,
  event: (event) => typeof event === 'string',
  rating: Number.isFinite,
  liked: (liked) => typeof liked === 'boolean',
};

const isEvent = (event: RememberedEvent | null): boolean =>
  event?.item !== undefined &&
  Object.entries(event).every(([name, value]) => value === undefined || VALIDATORS[name]?.(value as never));

/** Histories that the browser refused to store. They last as long as the page. */
const memoryHistories = new Map<string, RememberedEvent[]>();

const getStorageKey = (name: string): string => `covarec:history${name && `:${name}`}`;

/**
 * The stored history, oldest first. Invalid entries are ignored.
 * @param name The name that a list's `remember` has. Default: the unnamed history.
 */
export function remembered(name = ''): RememberedEvent[] {
  try {
    return (memoryHistories.get(name) ?? JSON.parse(localStorage.getItem(getStorageKey(name))!)).filter(
      isEvent,
    );
  } catch {
    return [];
  }
}

function writeHistory(name: string, events: RememberedEvent[]): void {
  try {
    if (events.length > 0) localStorage.setItem(getStorageKey(name), JSON.stringify(events));
    else localStorage.removeItem(getStorageKey(name));
    memoryHistories.delete(name);
  } catch {
    memoryHistories.set(name, events);
  }
  dispatchEvent(new Event(HISTORY_CHANGE));
}

/**
 * Appends an event to the history. The same event twice in a row, as on a reload, counts once.
 * @param entry An item's id, or `{ item }` with `event`, `rating` or `liked`.
 * @param name The name that a list's `remember` has. Default: the unnamed history.
 */
export function remember(
  entry: Id | Pick<HistoryEntry, 'item' | 'event' | 'rating' | 'liked'>,
  name = '',
): void {
  const { item, ...rest } = entry && typeof entry === 'object' ? entry : { item: entry };
  const event = {
    item: Number.isFinite(item) ? String(item) : (item as string),
    ...rest,
    time: Math.floor(Date.now() / 1000),
  };
  if (!isEvent(event))
    throw new CovarecError(
      'BAD_OPTION',
      'remember takes an item id, or { item } with event, rating or liked.',
    );
  const events = remembered(name);
  const isRepeat = JSON.stringify({ ...events.at(-1), time: event.time }) === JSON.stringify(event);
  if (!isRepeat) writeHistory(name, [...events, event].slice(-MAX_EVENTS));
}

/**
 * Removes the history from the device.
 * @param name The name that a list's `remember` has. Default: the unnamed history.
 */
export const forget = (name = ''): void => writeHistory(name, []);
