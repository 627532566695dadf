import type { EventType } from '../../data/events/event-table.ts';

/** A column with more distinct values is free text. Its types are then stored by weight alone, without names. */
export const MAX_EVENT_TYPES = 1000;

export const getTypeKey = ({ name, weight }: EventType): string => `${weight} ${name}`;

/** Assigns a code to each distinct event type, as `IdTable` does to ids. Code 0 is that of rows without a type. */
export class EventTypeTable {
  readonly ids: EventType[] = [{ name: '', weight: 1 }];
  private readonly codes = new Map([[getTypeKey(this.ids[0]), 0]]);

  internId({ name, weight }: EventType): number {
    const type = { name: this.ids.length > MAX_EVENT_TYPES ? '' : name, weight };
    const key = getTypeKey(type);
    if (!this.codes.has(key)) this.codes.set(key, this.ids.push(type) - 1);
    return this.codes.get(key)!;
  }
}
