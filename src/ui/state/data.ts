import type { FileReport } from '../../index.ts';
import { inPageWords, refusedTable } from '../reader-notes.ts';
import { CrashGuard } from './crash-guard.ts';
import { addedNotice, failureNotice, REMOVED_NOTICE, unfinishedNotice } from './data-notices.ts';
import { readDropped, readTitles } from './dropped.ts';
import type { Host } from './host.ts';
import { type Change, type DataSet, namesOf, recipeOf } from './kept/data-set.ts';
import type { Library } from './kept/library.ts';
import { linkedSet } from './linked.ts';
import { amended, asidesOf, carryOut, type Loaded, type Outcome, type Plan, sizeOf } from './reading.ts';
import type { Settings } from './settings.ts';
import { SAMPLE, sampleWith } from './sources.ts';
import { recall, remember } from './tab-storage.ts';
import { type Call, hasCode, PageTask } from './task.ts';

interface Request {
  name: string;
  read: (call: Call) => Promise<Outcome>;
  /** The user asked for it. What the page reads by itself is not recorded as opened. */
  chosen?: boolean;
  /** Brings back the settings that the data set was last used with. */
  withSettings?: boolean;
}

/** The data set on show: opening it, correcting it, and following other tabs' changes. A failure leaves it as it was. */
export class Data {
  readonly reading: PageTask<Loaded>;
  /** The name of what is being read, or was last. */
  attempt?: string;
  /** A table that cannot be read until the user says how. */
  refused?: { plan: Plan; report: FileReport; text: string };
  /** The id of the data set that `?data=` names. It is kept only once the user has changed something in it. */
  private linkedId?: string;
  /** The stored recipe that was last read because another tab had changed it. */
  private followed?: string;
  private readonly crashGuard = new CrashGuard('reading');

  constructor(
    private readonly host: Host,
    private readonly settings: Settings,
    private readonly library: Library,
    /** Offered the files of one person's ratings; resolves to whether it took them. */
    private readonly takeExport: (files: File[]) => Promise<boolean>,
  ) {
    this.reading = new PageTask(host, ({ ratings }) => ratings.dispose());
    host.element.addController({ hostUpdate: () => this.follow() });
  }

  get loaded(): Loaded | undefined {
    return this.reading.value;
  }

  /** The data set on show, with its picks and results as they are now. */
  get current(): DataSet | undefined {
    return this.loaded && this.library.get(this.loaded.source.id);
  }

  /** Opens the address's `?data=`, else what this tab showed, else what was opened last, else the sample. */
  async restore(): Promise<void> {
    const { library, settings } = this;
    const linked = linkedSet(settings.address, this.host);
    await library.restore();
    if (this.attempt) return;
    this.linkedId = linked?.id;
    const shown = library.get(recall('shown') ?? '');
    const set = linked ? (library.get(linked.id) ?? linked) : (shown ?? library.latest);
    const withSettings = !shown && Object.keys(settings.chosen).length === 0;
    const read = (): Promise<unknown> => this.read({ set: set!, refetch: Boolean(linked) }, { withSettings });
    if (set && this.crashGuard.was(set.id)) this.host.notify('data', unfinishedNotice(set, read));
    else if (set) await read();
    await this.fallBack();
  }

  /** Opens what the user chose. A data set that is kept comes back with all that was done to it. */
  async open(set: DataSet, refetch = false): Promise<void> {
    await this.read({ set: this.library.get(set.id) ?? set, refetch }, { chosen: true, withSettings: true });
  }

  async drop(files: File[]): Promise<void> {
    const onShow = this.loaded && !sampleWith(this.loaded.source.id) ? this.current : undefined;
    const read = (call: Call): Promise<Outcome> => readDropped(files, onShow, this.library, call);
    await this.run({ name: namesOf(files), read, chosen: true, withSettings: true });
  }

  async addTitles(files: File[]): Promise<void> {
    const set = this.current;
    const read = (call: Call): Promise<Outcome> => readTitles(files, set!, this.library, call);
    if (set) await this.run({ name: namesOf(files), read, chosen: true });
  }

  /** Reads the data again with one of the changes in `corrections.ts`, which is kept if that works. */
  async correct(change: Change): Promise<void> {
    // A second correction waits for the first, which it would otherwise cancel.
    await this.reading.settled();
    if (this.current) await this.read({ set: this.current, change }, { chosen: true });
  }

  /** Tries the refused table again with this change. */
  async answer(change: Change): Promise<void> {
    if (this.refused) await this.read(amended(this.refused.plan, change), { chosen: true });
  }

  /** Reads a data set as it is now, or the sample if it has been removed. */
  reread(id: string): Promise<void> {
    return this.read({ set: this.library.get(id) ?? SAMPLE });
  }

  /** Changes what needs no reading, such as the picks. Data from a link is kept from then on. */
  change(change: Change): void {
    const id = this.current?.id;
    if (id === undefined) return;
    this.library.keep(id);
    this.library.change(id, change);
  }

  async cancel(): Promise<void> {
    this.reading.stop();
    await this.fallBack();
  }

  /** Lets go of everything that was opened, and shows the sample. */
  async reset(): Promise<void> {
    this.refused = this.linkedId = this.attempt = undefined;
    this.settings.address.dropDataLinks();
    this.reading.clear();
    await this.fallBack();
  }

  dismiss(): void {
    this.refused = undefined;
    this.host.notify('data');
  }

  private follow(): void {
    const { loaded, current } = this;
    if (!loaded || this.reading.busy) return;
    if (!current) {
      this.host.notify('data', REMOVED_NOTICE);
      return void this.reset();
    }
    const recipe = recipeOf(current);
    if (recipe === recipeOf(loaded.source)) this.followed = undefined;
    else if (recipe !== this.followed) {
      this.followed = recipe;
      void this.read({ set: current });
    }
  }

  /** With nothing else to show, shows the sample. */
  private async fallBack(): Promise<void> {
    if (!this.loaded && !this.reading.busy && this.attempt !== SAMPLE.name)
      await this.read({ set: this.library.get(SAMPLE.id)! });
  }

  private read(plan: Plan, how: Pick<Request, 'chosen' | 'withSettings'> = {}): Promise<void> {
    const { id, name } = plan.set;
    const read = (call: Call): Promise<Outcome> => {
      const run = carryOut(plan, this.library, call);
      return sampleWith(id) ? run : this.crashGuard.watch(id, run);
    };
    return this.run({ name, read, ...how });
  }

  private async run(request: Request): Promise<void> {
    const { params } = this.settings.address;
    const known = new Set(this.library.all.map(({ id }) => id));
    let failure: { plan?: Plan; error: Error } | undefined;
    if (request.chosen) this.dismiss();
    this.attempt = request.name;
    await this.reading.start(async (call) => {
      const outcome = await request.read(call).catch((error: Error) => ({ error, loaded: undefined }));
      if (!outcome.loaded) {
        if (!call.signal.aborted) failure = outcome;
        throw outcome.error;
      }
      const { plan, loaded } = outcome;
      if (call.signal.aborted) return loaded;
      // A set that was removed meanwhile is not new, and stays removed.
      if (!known.has(plan.set.id) && !this.library.get(plan.set.id)) this.library.offer(plan.set);
      // Settings that were changed during the reading are the newer wish.
      this.record(plan, loaded, {
        ...request,
        withSettings: request.withSettings && params === this.settings.address.params,
      });
      return loaded;
    });
    if (failure) await this.explain(request.name, failure.error, failure.plan);
    if (request.chosen) await this.fallBack();
  }

  /** Stores what a reading has changed or found out. */
  private record({ set, change }: Plan, loaded: Loaded, { chosen, withSettings }: Request): void {
    const { library, settings } = this;
    const { id } = set;
    const isOther = id !== this.loaded?.source.id;
    if (withSettings && isOther && set.settings) settings.restore(set.settings);
    if (chosen && id !== this.linkedId) {
      this.linkedId = undefined;
      settings.address.dropDataLinks();
    }
    if (chosen) library.keep(id);
    if (change) library.change(id, change);
    const facts = sampleWith(id) ? {} : { about: sizeOf(loaded.ratings), asides: asidesOf(loaded) };
    const opened = chosen && id !== this.linkedId ? { opened: Date.now() } : {};
    if (chosen || !sampleWith(id)) library.change(id, () => ({ ...facts, ...opened }));
    if (id !== this.linkedId && (chosen || !sampleWith(id))) remember('shown', id);
    const added = addedNotice(set, loaded, (change) => void this.correct(change));
    if (added) this.host.notify('data', added);
  }

  private async explain(name: string, error: Error, plan?: Plan): Promise<void> {
    const files = plan?.set.files.flatMap(({ content }) => content ?? []) ?? [];
    if (hasCode(error, 'ONE_PERSON') && files.length > 0 && (await this.takeExport(files))) return;
    const report = refusedTable(error);
    if (plan && report) {
      this.refused = { plan, report, text: inPageWords(error) };
      return this.host.changed();
    }
    this.host.notify('data', failureNotice(name, error, plan?.set));
  }
}
