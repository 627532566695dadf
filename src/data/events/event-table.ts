/** The event log, stored by column. */

/** The array type of each column. Staging, sorting, selection and regrouping iterate over this declaration. */
export const EVENT_COLUMNS = {
  items: Uint32Array,
  /** Positive quantities, not weighted. Absent for the kind `events`. */
  values: Float32Array,
  /** Unix time in seconds. An unknown time is 0, and sorts first. */
  times: Uint32Array,
  /** Numbers each row's orders from 0. In the layout `lists`, each item is an order of its own. */
  orders: Uint32Array,
  /** Indices into `typeDictionary`. */
  eventTypes: Uint16Array,
};

/** The optional arrays that a declaration such as `EVENT_COLUMNS` describes. */
export type Columns<Declaration extends Record<string, { prototype: unknown }>> = {
  [Name in keyof Declaration]?: Declaration[Name]['prototype'];
};

export type EventColumn = NonNullable<Columns<typeof EVENT_COLUMNS>[keyof typeof EVENT_COLUMNS]>;

export interface EventType {
  /** As the source spells it. Empty for the events of a source without event types. */
  name: string;
  weight: number;
}

/**
 * Every event that no return has canceled, repeats included, outside the WebAssembly memory. A row is sorted by order,
 * oldest first, and then by time and item. A pair's value in the matrix is the sum of its events' weighted values.
 */
export interface EventTable extends Columns<typeof EVENT_COLUMNS> {
  /** The user column, as CSR offsets: one range for each row of the matrix, guest orders included. */
  rowOffsets: Uint32Array;
  items: Uint32Array;
  /** Present exactly when `eventTypes` is. */
  typeDictionary?: EventType[];
}

/** The columns of `declaration` that `table` has, with their names. */
export const listColumns = <Name extends string, Table extends { [Key in Name]?: unknown }>(
  declaration: Record<Name, unknown>,
  table: Table,
): [Name, NonNullable<Table[Name]>][] =>
  (Object.keys(declaration) as Name[]).flatMap((name) => (table[name] ? [[name, table[name]]] : []));

export const getTypeWeight = ({ eventTypes, typeDictionary }: EventTable, index: number): number =>
  eventTypes ? typeDictionary![eventTypes[index]].weight : 1;

/** An event's quantity times the weight of its type, as a float32. */
export const getWeightedValue = (events: EventTable, index: number): number =>
  Math.fround((events.values ? events.values[index] : 1) * getTypeWeight(events, index));

/** A table with the columns of `events` and new `rowOffsets`. `fillColumn` writes each of its columns. */
export async function deriveEvents(
  events: EventTable,
  rowOffsets: Uint32Array,
  fillColumn: (source: EventColumn, output: EventColumn) => unknown,
): Promise<EventTable> {
  const derived = { rowOffsets, typeDictionary: events.typeDictionary } as EventTable;
  for (const [name, source] of listColumns(EVENT_COLUMNS, events)) {
    const output = new EVENT_COLUMNS[name](rowOffsets.at(-1)!);
    await fillColumn(source, output);
    Object.assign(derived, { [name]: output });
  }
  return derived;
}
