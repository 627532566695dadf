/** Parses another tool's lists from each supported input format. */
import * as v from 'valibot';
import { CovarecError } from '../errors.ts';
import { idSchema } from '../options.ts';
import type { UserLists } from '../types/model.ts';

export interface ListsByUser {
  /** Each user's items, best first. */
  lists: Map<string, string[]>;
  /** The items that they were selected from, if the format includes them. */
  catalog?: string[];
}

/** Groups `rows` by user, in ascending `rank`. Rows of equal rank keep their order. */
export function groupListRows(rows: { user: string; item: string; rank: number }[]): ListsByUser {
  const lists = new Map<string, string[]>();
  for (const { user, item } of rows.toSorted((a, b) => a.rank - b.rank))
    (lists.get(user) ?? lists.set(user, []).get(user)!).push(item);
  return { lists };
}

const itemSchema = v.pipe(
  v.object({ item: idSchema }),
  v.transform(({ item }) => item),
);
const userListsSchema = v.array(
  v.object({ user: idSchema, items: v.array(v.union([idSchema, itemSchema])) }),
);
const numberSchema = v.optional(v.pipe(v.number(), v.finite()));
const rowsSchema = v.array(
  v.object({ user: idSchema, item: idSchema, rank: numberSchema, score: numberSchema }),
);
/** The result of `recommendAll`. */
const packedListsSchema = v.object({
  users: v.array(v.string()),
  items: v.array(v.string()),
  count: v.number(),
  lengths: v.nonNullish(v.any()),
  indices: v.nonNullish(v.any()),
});

function rejectLists(reason: string): never {
  throw new CovarecError(
    'BAD_OPTION',
    `The lists ${reason}. Give { user: [item, …] }, a Map, [{ user, items }], [{ user, item, rank }], the result of recommendAll, or a file.`,
  );
}

function parseEntries<T>(schema: v.GenericSchema<unknown, T>, entries: unknown[]): T {
  const result = v.safeParse(schema, entries, { abortEarly: true });
  if (result.success) return result.output;
  const [index, ...path] = v.getDotPath(result.issues[0])!.split('.');
  return rejectLists(`have a wrong ${path.join('.') || 'value'} in entry ${Number(index) + 1}`);
}

function unpackLists({ users, items, count, lengths, indices }: UserLists): ListsByUser {
  const readRow = (row: number): string[] =>
    Array.from(
      { length: Math.min(lengths[row], count) },
      (_, rank) => items[indices[row * count + rank]] ?? rejectLists('have an index outside their items'),
    );
  return { lists: new Map(users.map((user, row) => [user, readRow(row)])), catalog: items };
}

export function parseLists(input: unknown): ListsByUser {
  if (!input || typeof input !== 'object') rejectLists('are missing');
  if (v.is(packedListsSchema, input)) return unpackLists(input as UserLists);
  if (Array.isArray(input) && input[0]?.items === undefined) {
    const rows = parseEntries(rowsSchema, input);
    return groupListRows(
      rows.map(({ user, item, rank, score = 0 }) => ({ user, item, rank: rank ?? -score })),
    );
  }
  const entries = Array.isArray(input)
    ? input
    : Array.from(input instanceof Map ? input : Object.entries(input), ([user, items]) => ({ user, items }));
  const lists = new Map(parseEntries(userListsSchema, entries).map(({ user, items }) => [user, items]));
  if (lists.size < entries.length) rejectLists('name a user twice');
  return { lists };
}
