import type { Item, Kind } from '../index.ts';

const whole = new Intl.NumberFormat('en-US', { maximumFractionDigits: 0 });
const short = new Intl.NumberFormat('en-US', { maximumSignificantDigits: 3 });

export const integer = (value: number): string => whole.format(value);
export const decimal = (value: number): string => short.format(value);
export const percent = (share: number, digits = 0): string => `${(100 * share).toFixed(digits)}%`;
export const fileSize = (bytes: number): string =>
  bytes < 1e6 ? `${decimal(Math.max(0.1, bytes / 1e3))} kB` : `${decimal(bytes / 1e6)} MB`;
export const counted = (count: number, noun: string): string =>
  `${integer(count)} ${noun}${count === 1 ? '' : 's'}`;

export function duration(seconds: number): string {
  return seconds < 1 ? `${Math.max(1, Math.round(1000 * seconds))} ms` : `${seconds.toFixed(1)} s`;
}

/** A numeric id gets a noun, as in "User 42". */
const named = (noun: string, id: string): string => (/^\d+$/.test(id) ? `${noun} ${id}` : id);
export const userName = (user: string): string => named('User', user);

/** A catalog's "Matrix, The (1999)" reads as "The Matrix (1999)". */
export function itemName({ item, title }: Item): string {
  return title?.replace(/^([^(]+), (The|An?)(?= \()/, '$2 $1') || named('Item', item);
}

/** What one row of the data is called. */
export const rowNoun = (kind: Kind): string => (kind === 'ratings' ? 'rating' : 'interaction');

/** `unknownWeight` becomes "Unknown weight". */
export function inWords(name: string): string {
  return name[0].toUpperCase() + name.slice(1).replace(/[A-Z]/g, (letter) => ` ${letter.toLowerCase()}`);
}

/** A method's options, in a line. */
export function described(options: object): string {
  return Object.entries(options)
    .filter(([key, value]) => key !== 'method' && ['number', 'string', 'boolean'].includes(typeof value))
    .map(
      ([key, value]) =>
        `${inWords(key)}: ${typeof value === 'number' && !Number.isInteger(value) ? decimal(value) : value}`,
    )
    .join(' · ');
}
