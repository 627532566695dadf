/** What a column can be taken for, and what a row can hold. The reader, the command and the page all go by these. */
export const COLUMN_ROLES = ['user', 'item', 'rating', 'time', 'order', 'event', 'title', 'status'] as const;
export const LAYOUTS = ['rows', 'grid', 'lists', 'baskets'] as const;
