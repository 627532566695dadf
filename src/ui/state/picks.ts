import type { History, Item, MatchedExport } from '../../index.ts';
import { counted } from '../format.ts';
import type { Data } from './data.ts';
import type { Host } from './host.ts';
import { without } from './items.ts';
import type { PickedItem } from './kept/data-set.ts';
import { PageTask } from './task.ts';

type List = readonly PickedItem[];

const NONE: List = [];

/** What the visitor marked as liked or not, in the data set on show. */
export class Picks {
  /** The last export that was matched against the data. */
  readonly imported: PageTask<MatchedExport>;
  /** Takes back the last import or clearing, and leaves what was picked since. */
  undo?: { label: string; run: () => void };
  private readonly histories = new WeakMap<List, History>();

  constructor(
    private readonly host: Host,
    private readonly data: Data,
  ) {
    this.imported = new PageTask(host);
    host.onChange(
      () => data.loaded?.source.id,
      () => this.dismiss(),
    );
  }

  /** The latest first. */
  get all(): List {
    return this.data.current?.picks ?? NONE;
  }

  /** The oldest first. It stays the same object for as long as the picks do. */
  get history(): History {
    const { all, histories } = this;
    if (!histories.has(all)) histories.set(all, all.map(({ item, liked }) => ({ item, liked })).reverse());
    return histories.get(all)!;
  }

  opinionOf(item: string): boolean | undefined {
    return this.all.find((pick) => pick.item === item)?.liked;
  }

  /** Marks the item, or takes the mark off if it is the one that it has. */
  toggle({ item, title }: Item, liked: boolean): void {
    const marked = this.opinionOf(item) === liked ? [] : [{ item, title, liked }];
    this.change((picks) => [...marked, ...without(picks, [{ item }])]);
  }

  clear(): void {
    const cleared = this.all;
    this.imported.clear();
    this.change((picks) => without(picks, cleared));
    this.offerUndo(`Bring back ${counted(cleared.length, 'pick')}`, (picks) => [
      ...picks,
      ...without(cleared, picks),
    ]);
  }

  /** Adds an export's titles. A pick that was made by hand stands. Resolves to whether the files were an export. */
  async import(files: File[]): Promise<boolean> {
    const ratings = this.data.loaded?.ratings;
    this.dismiss();
    const matched = ratings && (await this.imported.start(() => ratings.matchExport(files)));
    if (!matched) return false;
    const { site, history } = matched;
    if (history.length === 0) return true;
    const added = history.map(({ item, title, liked, unrated }) => ({ item, title, liked, unrated, site }));
    const earlier = this.all.filter((pick) => pick.site);
    const byHand = (picks: List): List => picks.filter((pick) => !pick.site);
    const adding = (picks: List, more: List): List => [...picks, ...without(more, picks)];
    this.change((picks) => adding(adding(byHand(picks), added), picks));
    this.offerUndo('Undo the import', (picks) =>
      adding(
        picks.filter((pick) => pick.site !== site),
        earlier,
      ),
    );
    return true;
  }

  dismiss(): void {
    this.undo = undefined;
    this.imported.clear();
  }

  private offerUndo(label: string, change: (picks: List) => List): void {
    this.undo = { label, run: () => (this.dismiss(), this.change(change)) };
    this.host.changed();
  }

  private change(change: (picks: List) => List): void {
    this.data.change(({ picks }) => ({ picks: change(picks) }));
  }
}
