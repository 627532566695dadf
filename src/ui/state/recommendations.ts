import type { Contribution, History, Item, ListOptions, Recommendation } from '../../index.ts';
import type { Loaded } from './reading.ts';
import { DerivedTask } from './derived-task.ts';
import type { Host } from './host.ts';
import type { Call } from './task.ts';
import type { Penalty } from './steering.ts';
import type { Trained } from './trainer.ts';

/** A user of the data, or a visitor's history. */
type Query = string | History;

export interface Listing {
  trained: Trained;
  query: Query;
  plain: Recommendation[];
  /** The list that replaces the plain one once nᵤ reaches `from`. */
  steered?: { list: Recommendation[]; from: number };
  popular: Set<string>;
  seconds: number;
}

export interface ListSources {
  trained: () => Trained | undefined;
  query: () => Query | undefined;
  /** The model that predicts ratings, once there is one. */
  ratingModel: () => Trained | undefined;
  visible: () => boolean;
  steering?: { penalty: () => Penalty; share: () => number };
}

interface Request {
  data: Loaded;
  trained: Trained;
  query: Query;
  penalty?: Penalty;
  category?: string;
  excluded: readonly Item[];
}

type Listed = Pick<Listing, 'query' | 'trained'> & { listing: Listing };

const MAX_EXPLANATIONS = 5;

/** The methods that give everyone the same list, and so know nothing of which items are alike. */
export const isImpersonal = ({ model }: Trained): boolean =>
  ['popular', 'trending'].includes(model.info.method);

/** One list with its filters. Explanations, predicted ratings and similar items load after it, and never delay it. */
export class Recommendations {
  category?: string;
  excluded: readonly Item[] = [];
  /** The item whose details are open. */
  opened?: string;
  readonly listing: DerivedTask<Request, Listing>;
  readonly explanations: DerivedTask<Listed, Map<string, Contribution[]>>;
  readonly predictions: DerivedTask<Listed & { ratingModel: Trained }, Map<string, number>>;
  readonly similar: DerivedTask<{ trained: Trained; item: string }, Recommendation[]>;

  constructor(
    private readonly host: Host,
    private readonly sources: ListSources,
  ) {
    let filtered: string | undefined;
    host.onChange(
      () => (filtered = sources.trained()?.data.source.id ?? filtered),
      () => Object.assign(this, { category: undefined, opened: undefined, excluded: [] }),
    );
    this.listing = new DerivedTask<Request, Listing>(host, {
      inputs: () => {
        const [trained, query, { category, excluded }] = [sources.trained(), sources.query(), this];
        if (!trained || query === undefined) return undefined;
        return {
          data: trained.data,
          trained,
          query,
          category,
          excluded,
          penalty: sources.steering?.penalty(),
        };
      },
      keepWhile: ['data'],
      when: sources.visible,
      run: list,
    });
    const listed = (): Listed | undefined => {
      const listing = this.listing.value;
      return listing && { listing, query: listing.query, trained: listing.trained };
    };
    const when = (): boolean => this.listing.fresh !== undefined;
    this.explanations = new DerivedTask(host, {
      inputs: listed,
      keepWhile: ['query', 'trained'],
      when,
      run: ({ listing, query }, { signal }) =>
        perItem(listing, async (item) => {
          const contributions = await listing.trained.model.explain(query, item, { signal });
          return contributions.filter(({ contribution }) => contribution > 0).slice(0, MAX_EXPLANATIONS);
        }),
    });
    this.predictions = new DerivedTask(host, {
      inputs: () => {
        const [inputs, ratingModel] = [listed(), sources.ratingModel()];
        return inputs && ratingModel && { ...inputs, ratingModel };
      },
      keepWhile: ['query', 'ratingModel'],
      when,
      run: ({ listing, query, ratingModel }, { signal }) =>
        perItem(listing, async (item) => (await ratingModel.model.predict(query, item, { signal })).rating),
    });
    this.similar = new DerivedTask(host, {
      inputs: () => {
        const trained = sources.trained();
        if (!trained || isImpersonal(trained) || this.opened === undefined) return undefined;
        return { trained, item: this.opened };
      },
      run: ({ trained, item }, call) => trained.model.similarItems(item, { count: 6, ...call }),
    });
  }

  /** No list is on its way, because there is no model. */
  get stalled(): boolean {
    return !this.sources.trained() && this.host.working.size === 0;
  }

  get isSteered(): boolean {
    const from = this.listing.value?.steered?.from;
    return from !== undefined && (this.sources.steering?.share() ?? 0) >= from;
  }

  get shown(): Recommendation[] | undefined {
    return this.isSteered ? this.listing.value?.steered?.list : this.listing.value?.plain;
  }

  filter(category: string | undefined): void {
    this.category = category;
    this.host.changed();
  }

  exclude(item: Item): void {
    this.excluded = [...this.excluded, item];
    this.host.changed();
  }

  clearExcluded(): void {
    this.excluded = [];
    this.host.changed();
  }

  toggle(item: string): void {
    this.opened = this.opened === item ? undefined : item;
    this.host.changed();
  }
}

async function list({ trained, query, penalty, category, excluded }: Request, call: Call): Promise<Listing> {
  const { model } = trained;
  const start = performance.now();
  const ask = (more: ListOptions = {}): Promise<Recommendation[]> => {
    const options = { category, exclude: excluded.map(({ item }) => item), ...more, ...call };
    // Picks of items that are no longer in the data are ignored.
    return typeof query === 'string'
      ? model.recommend(query, options)
      : model.recommendFor(query, { ...options, onUnknown: () => undefined });
  };
  const [plain, popular, steered] = await Promise.all([
    ask(),
    model.popularItems(),
    penalty && Promise.all([ask({ penalty, penalizedShare: 1 }), model.steeredFrom(query)]),
  ]);
  return {
    trained,
    query,
    plain,
    steered: steered && { list: steered[0], from: steered[1] },
    popular: new Set(popular),
    seconds: (performance.now() - start) / 1000,
  };
}

/** Asks about every item of both lists, so that moving the slider needs no more answers. */
async function perItem<T>(listing: Listing, ask: (item: string) => Promise<T>): Promise<Map<string, T>> {
  const items = new Set([...listing.plain, ...(listing.steered?.list ?? [])].map(({ item }) => item));
  return new Map(await Promise.all([...items].map(async (item) => [item, await ask(item)] as const)));
}
