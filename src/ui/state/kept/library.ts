import { CovarecError } from '../../../index.ts';
import type { Host } from '../host.ts';
import { sampleWith } from '../sources.ts';
import { type Change, changed, type DataFile, type DataSet } from './data-set.ts';
import { Store } from './store.ts';

type News = 'changed' | 'forgotten';

/**
 * The data sets that this browser keeps, which only the user removes. A change shows at once, and is then applied to the
 * stored record in a transaction. So tabs never overwrite each other, and a change to a removed set stores nothing.
 */
export class Library {
  private sets = new Map<string, DataSet>();
  /** The sets that only this tab has: those that nobody has asked to keep yet, and those that the store refused. */
  private readonly unstored = new Map<string, 'offered' | 'refused'>();
  private readonly store: Store;
  private readonly tabs = new BroadcastChannel('covarec');
  private queue: Promise<unknown> = Promise.resolve();
  /** Counts the times that all was forgotten, so that a write from before is dropped. */
  private era = 0;

  constructor(
    private readonly host: Host,
    private readonly onForgotten: () => void,
  ) {
    this.store = new Store(host);
    this.tabs.onmessage = ({ data }: MessageEvent<News>) => {
      if (data === 'forgotten') this.wipe();
      void this.enqueue();
    };
  }

  private get lastOpenedFirst(): DataSet[] {
    return [...this.sets.values()].sort((a, b) => (b.opened ?? 0) - (a.opened ?? 0));
  }

  /** The user's own. */
  get all(): DataSet[] {
    return this.lastOpenedFirst.filter(({ id }) => !sampleWith(id));
  }

  get kept(): DataSet[] {
    return this.all.filter(({ id }) => !this.unstored.has(id));
  }

  /** What the user opened last, in any tab. */
  get latest(): DataSet | undefined {
    const [first] = this.lastOpenedFirst;
    return first?.opened ? this.get(first.id) : undefined;
  }

  get(id: string): DataSet | undefined {
    const [set, sample] = [this.sets.get(id), sampleWith(id)];
    // A sample's address follows the page's.
    return set && sample ? { ...set, urls: sample.urls } : (set ?? sample);
  }

  async restore(): Promise<void> {
    void this.enqueue(() => this.store.migrate());
    for (let awaited; awaited !== this.queue;) await (awaited = this.queue);
  }

  async contentOf(file: DataFile): Promise<File> {
    const content = file.content ?? (await this.store.file(file));
    if (content) return content;
    throw new CovarecError('UNREADABLE_FILE', `This browser no longer holds ${file.name}. Drop it again.`);
  }

  /** Adds a set to this tab alone, until `keep` is called. */
  offer(set: DataSet): void {
    this.sets.set(set.id, set);
    this.unstored.set(set.id, 'offered');
  }

  keep(id: string): void {
    if (this.unstored.get(id) !== 'offered') return;
    const set = this.sets.get(id)!;
    this.unstored.delete(id);
    this.write(id, (stored) => stored ?? set, set.files);
  }

  change(id: string, change: Change): void {
    const before = this.get(id);
    if (!before) return;
    const after = changed(before, change);
    const added = after.files.filter(({ key }) => !before.files.some((file) => file.key === key));
    this.sets.set(id, after);
    if (!this.unstored.has(id))
      this.write(id, (stored = sampleWith(id)) => stored && changed(stored, change), added);
    this.host.changed();
  }

  remove(id: string): void {
    this.sets.delete(id);
    this.unstored.delete(id);
    this.write(id, () => undefined, []);
  }

  /** Resolves to whether the store is empty now. */
  forget(): Promise<boolean | undefined> {
    this.wipe();
    this.tabs.postMessage('forgotten' satisfies News);
    return this.enqueue(() => this.store.forget().finally(() => this.tabs.postMessage('changed')));
  }

  private wipe(): void {
    this.era++;
    this.sets.clear();
    this.unstored.clear();
    this.onForgotten();
  }

  private write(
    id: string,
    update: (stored?: DataSet) => DataSet | undefined,
    files: readonly DataFile[],
  ): void {
    const { era } = this;
    void this.enqueue(async () => {
      const copies = new Map<string, File>();
      for (const { key, content } of files) if (content) copies.set(key, await copyOf(content));
      // After one refusal, later changes would build on a record that lacks it.
      if (era !== this.era || this.unstored.has(id)) return;
      if (await this.store.update(id, update, copies)) this.tabs.postMessage('changed' satisfies News);
      else if (this.sets.has(id)) this.unstored.set(id, 'refused');
    });
  }

  /** Runs the jobs in turn. The last one ends by taking over what the store holds. */
  private enqueue<T>(job?: () => Promise<T>): Promise<T | undefined> {
    const turn = this.queue.then(async (): Promise<T | undefined> => {
      const result = await job?.();
      const stored = this.queue === turn && (await this.store.sets());
      if (stored && this.queue === turn) this.adopt(stored);
      this.host.working.delete(turn);
      this.host.changed();
      return result;
    });
    this.host.working.add((this.queue = turn));
    this.host.changed();
    return turn;
  }

  private adopt(stored: DataSet[]): void {
    const own = [...this.sets].filter(([id]) => this.unstored.has(id));
    this.sets = new Map([
      ...stored.map((set) => [set.id, reusing(this.sets.get(set.id), set)] as const),
      ...own,
    ]);
  }
}

/** Keeps the fields that are still equal as the objects they were, so that nothing is worked out again for them. */
function reusing(old: DataSet | undefined, set: DataSet): DataSet {
  const unchanged = Object.entries(old ?? {}).filter(
    ([field, value]) => JSON.stringify(value) === JSON.stringify(set[field as keyof DataSet]),
  );
  return { ...set, ...Object.fromEntries(unchanged) };
}

/**
 * A chosen file only points at the disk, and so does the store's record of it in a private window. One too large for
 * the browser to copy is stored as it is.
 */
function copyOf(file: File): Promise<File> {
  return new Response(file.stream()).blob().then(
    (blob) => new File([blob], file.name),
    () => file,
  );
}
