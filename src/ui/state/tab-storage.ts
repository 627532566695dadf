/** What this tab remembers across a reload. */
const PREFIX = 'covarec.';

export const recall = (name: string): string | undefined =>
  withStorage((storage) => storage.getItem(PREFIX + name)) ?? undefined;

/** With no text, the entry is removed. */
export const remember = (name: string, text?: string): void =>
  withStorage((storage) =>
    text === undefined ? storage.removeItem(PREFIX + name) : storage.setItem(PREFIX + name, text),
  );

export const forgetTab = (): void =>
  withStorage((storage) => {
    for (const key of Object.keys(storage)) if (key.startsWith(PREFIX)) storage.removeItem(key);
  });

function withStorage<T>(use: (storage: Storage) => T): T | undefined {
  try {
    return use(sessionStorage);
  } catch {
    // A browser that blocks this storage blocks the page's store too, which reports it.
    return undefined;
  }
}
