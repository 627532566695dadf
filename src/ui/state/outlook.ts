import type { Item, ListOptions, Recommendation, RuleOptions } from '../../index.ts';
import { DerivedTask } from './derived-task.ts';
import { ItemSearch } from './item-search.ts';
import type { Loaded } from './reading.ts';
import type { Session } from './session.ts';
import type { Shop } from './shop.ts';
import type { Trained } from './trainer.ts';

/** A short list about one subject: a user, an item, or the whole shop. */
export type Shelf = DerivedTask<{ trained: Trained; rules: RuleOptions; subject: string }, Recommendation[]>;

const LENGTH = 6;

/** "What's next": a customer's next items and reorders, what goes with an item, what is trending and what is new. */
export class Outlook {
  readonly next: Shelf;
  readonly again: Shelf;
  readonly fresh: Shelf;
  readonly trending: Shelf;
  readonly together: Shelf;
  readonly search: ItemSearch;
  private chosen?: { item: Item; among?: Loaded };

  constructor(
    private readonly session: Session,
    { model, rules }: Shop,
  ) {
    const { host, data, users, profile, settings } = session;
    const visible = (): boolean => settings.view === 'next';
    const shelf = (
      about: () => string | undefined,
      ask: (trained: Trained, subject: string, options: ListOptions) => Promise<Recommendation[]>,
    ): Shelf =>
      new DerivedTask(host, {
        inputs: () => {
          const [trained, subject] = [model.trainer.value, about()];
          return trained && profile.value && subject !== undefined
            ? { trained, subject, rules: rules.options }
            : undefined;
        },
        keepWhile: ['trained', 'subject'],
        when: visible,
        run: ({ trained, subject, rules }, { signal }) =>
          ask(trained, subject, { count: LENGTH, ...rules, signal }),
      });
    const user = (): string | undefined => users.current?.user;
    this.search = new ItemSearch(host, data, visible);
    this.next = shelf(user, ({ model }, user, options) => model.recommend(user, options));
    this.again = shelf(
      () => (this.hasPurchases ? user() : undefined),
      async ({ model, data }, user, options) => {
        const only = (await data.ratings.history(user)).map(({ item }) => item);
        return model.recommend(user, { ...options, only, includeSeen: true });
      },
    );
    this.fresh = shelf(
      () => (profile.value?.newItems.length ? user() : undefined),
      ({ model }, user, options) => model.recommend(user, { ...options, only: profile.value?.newItems }),
    );
    this.trending = shelf(
      () => '',
      ({ model }, _, options) => model.trending(options),
    );
    this.together = shelf(
      () => this.item?.item,
      ({ model }, item, options) => model.boughtTogether([item], { ...options, onUnknown: () => undefined }),
    );
  }

  /** Nobody rates a film again. */
  get hasPurchases(): boolean {
    return this.session.data.loaded?.ratings.summary.kind !== 'ratings';
  }

  /** The item for which what is bought together is shown. */
  get item(): Item | undefined {
    return this.chosen && this.chosen.among === this.session.data.loaded
      ? this.chosen.item
      : this.trending.value?.[0];
  }

  choose(item: Item): void {
    this.chosen = { item, among: this.session.data.loaded };
    this.search.search('');
  }
}
