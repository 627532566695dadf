import { LABELS } from './data/real.ts';
import { type Recorded, type Result, verdict } from './result.ts';

const digits = (value: number): string => String(Number(value.toPrecision(value < 1 ? 2 : 3)));

/** A share in percentage points. */
export const points = (share: number): string => (100 * share).toFixed(2);

export const percent = (share: number): string => `${points(share)}%`;

export const labelOf = (size: string): string => LABELS[size] ?? `Simulated ${size}`;

export function amount(value: number, unit: Result['unit']): string {
  if (unit === '×') return `${value.toFixed(2)}×`;
  return unit === 'ms' && value >= 1000 ? `${digits(value / 1000)} s` : `${digits(value)} ${unit}`;
}

function describeTarget({ target, peer, unit }: Result): string {
  const bars = [target?.must, target?.goal].filter((bar) => bar !== undefined);
  return bars.map((bar) => (peer || unit === '×' ? `${digits(bar)}×` : amount(bar, unit))).join(' / ');
}

/** The measurement, and its ratio to the peer. */
export function describeMeasure({ value, unit, peer, inaccurate }: Result): string {
  const ratio = peer && `${Number((peer.ms / value).toPrecision(2))}×`;
  return [amount(value, unit), ratio, inaccurate && 'less accurate'].filter(Boolean).join(', ');
}

/** A line for the terminal. */
export function describe(result: Recorded): string {
  const { work, size, where, peer, accuracy, target } = result;
  const facts = [
    describeMeasure(result),
    target && `${verdict(result)}, of ${describeTarget(result)}`,
    accuracy,
    peer && `${peer.name}: ${[amount(peer.ms, 'ms'), peer.accuracy].filter(Boolean).join(', ')}`,
  ];
  return `${work} [${size}, ${where}]: ${facts.filter(Boolean).join(' | ')}`;
}
