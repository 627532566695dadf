import { detachString, isMissingId, parseDigits } from '../cells/values.ts';
import { toCellText } from '../formats/table.ts';
import { createLimitError, LIMITS } from '../limits.ts';

/** An id that is a canonical decimal integer below this is looked up by value, without hashing. */
const MAX_DIRECT_ID = 1 << 22;
/** The smallest integer of each length that has no leading zero. */
const MIN_BY_LENGTH = Int32Array.of(0, 0, 10, 100, 1000, 10_000, 100_000, 1_000_000);

/** A copy of `array` that is long enough to hold `index`. */
export function growArray(array: Int32Array, index: number): Int32Array {
  const larger = new Int32Array(2 ** (32 - Math.clz32(index)));
  larger.set(array);
  return larger;
}

/** Assigns a code to each distinct id, in order of first occurrence. */
export class IdTable {
  readonly ids: string[] = [];
  /** Both tables hold an id's code plus 1, so that 0 marks an empty slot. */
  private directSlots: Int32Array = new Int32Array(1 << 14);
  /** Open addressing, with each id's hash after its code. A `Map` would hash each cell through a slow runtime call. */
  private slots = new Int32Array(2 << 10);
  private hashedCount = 0;
  private readonly seed = (Math.random() * 2 ** 30) | 0;

  constructor(
    private readonly unit: string,
    private readonly maxCount = LIMITS.ids,
  ) {}

  /** The code of the id in `cell`, or -1 if the cell is blank or a missing-value marker. */
  internId(cell: string): number {
    const { length } = cell;
    if (length === 0) return -1;
    if (length > 7) return this.internText(cell);
    const value = parseDigits(cell, 0, length);
    if (value < MIN_BY_LENGTH[length]) return this.internText(cell);
    if (value >= this.directSlots.length) {
      if (value >= MAX_DIRECT_ID) return this.internText(cell);
      this.directSlots = growArray(this.directSlots, value);
    }
    return (this.directSlots[value] ||= this.appendId(cell)) - 1;
  }

  /** As `internId`, for a value of any type. */
  internValue(value: unknown): number {
    const { directSlots } = this;
    const isDirect =
      typeof value === 'number' && (value | 0) === value && value >= 0 && value < directSlots.length;
    return isDirect && directSlots[value] ? directSlots[value] - 1 : this.internId(toCellText(value));
  }

  private internText(cell: string): number {
    const { slots, ids } = this;
    let hash = this.seed;
    for (let index = 0; index < cell.length; index++)
      hash = Math.imul(hash ^ cell.charCodeAt(index), 0x01000193);
    hash = Math.imul(hash ^ (hash >>> 15), 0x85ebca6b);
    hash ^= hash >>> 13;
    const mask = slots.length - 2;
    let slot = hash & mask;
    for (; slots[slot] !== 0; slot = (slot + 2) & mask)
      if (slots[slot + 1] === hash && ids[slots[slot] - 1] === cell) return slots[slot] - 1;
    const trimmed = cell.trim();
    if (isMissingId(trimmed)) return -1;
    if (trimmed !== cell) return this.internId(trimmed);
    slots[slot] = this.appendId(detachString(cell));
    slots[slot + 1] = hash;
    if (++this.hashedCount * 3 > slots.length) this.growSlots();
    return ids.length - 1;
  }

  private appendId(id: string): number {
    const { ids, maxCount, unit } = this;
    if (ids.length < maxCount) return ids.push(id);
    throw createLimitError('The data', maxCount, unit, `Check which column was selected for the ${unit}.`);
  }

  private growSlots(): void {
    const oldSlots = this.slots;
    const slots = (this.slots = new Int32Array(oldSlots.length * 2));
    const mask = slots.length - 2;
    for (let oldSlot = 0; oldSlot < oldSlots.length; oldSlot += 2) {
      if (oldSlots[oldSlot] === 0) continue;
      let slot = oldSlots[oldSlot + 1] & mask;
      while (slots[slot] !== 0) slot = (slot + 2) & mask;
      slots[slot] = oldSlots[oldSlot];
      slots[slot + 1] = oldSlots[oldSlot + 1];
    }
  }
}
