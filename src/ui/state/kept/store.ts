import { clear, createStore, get, keys, promisifyRequest, type UseStore } from 'idb-keyval';
import type { Host } from '../host.ts';
import type { DataFile, DataSet } from './data-set.ts';
import { ALL_SETS, fileKey, updateSet, VERSION, type Versioned } from './records.ts';

/** What survives a reload, on this device only. A failure is reported, and never thrown. */
export class Store {
  private readonly table: UseStore = createStore('covarec', 'page');

  constructor(private readonly host: Host) {}

  /** Brings what an earlier version stored up to date. */
  async migrate(): Promise<void> {
    await this.attempt(async () => {
      if ((await keys<string>(this.table)).some((key) => /^(own|fetched|picks \w+)$/.test(key)))
        await this.transact((await import('./version-1.ts')).migrate);
    });
  }

  sets(): Promise<DataSet[] | undefined> {
    return this.attempt(async () => {
      const records = await this.table('readonly', (table) =>
        promisifyRequest<Versioned<DataSet>[]>(table.getAll(IDBKeyRange.bound(...ALL_SETS))),
      );
      return records.filter(({ version }) => version === VERSION).map(({ value }) => value);
    });
  }

  file({ key }: DataFile): Promise<File | undefined> {
    return this.attempt(() => get<File>(fileKey(key), this.table));
  }

  /** Resolves to whether it worked. `contents` are those of the files that the update adds. */
  async update(
    id: string,
    update: (stored?: DataSet) => DataSet | undefined,
    contents: ReadonlyMap<string, File>,
  ): Promise<boolean> {
    const write = (): Promise<void> => this.transact((table) => updateSet(table, id, update, contents));
    return (await this.attempt(() => write().then(() => true))) ?? false;
  }

  /** Resolves to whether it is empty now. */
  async forget(): Promise<boolean> {
    return (await this.attempt(() => clear(this.table).then(() => true))) ?? false;
  }

  private transact(work: (table: IDBObjectStore) => Promise<void>): Promise<void> {
    return this.table('readwrite', async (table) => {
      const undo = (error: unknown): never => {
        if (!table.transaction.error) table.transaction.abort();
        throw error;
      };
      await Promise.all([promisifyRequest(table.transaction), work(table).catch(undo)]);
    });
  }

  private async attempt<T>(use: () => Promise<T>): Promise<T | undefined> {
    try {
      return await use();
    } catch (error) {
      const full = (error as Error | null)?.name === 'QuotaExceededError';
      this.host.notify('store', {
        tone: 'info',
        title: `This browser's storage is ${full ? 'full' : 'blocked'}`,
        text: 'Everything still works, but what you open or pick now will be gone after a reload.',
      });
      return undefined;
    }
  }
}
