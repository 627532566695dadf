import { ItemSearch } from './item-search.ts';
import { Recommendations } from './recommendations.ts';
import type { Session } from './session.ts';
import { SuitedModel } from './suited-model.ts';

/** The method that makes the most of a short history. */
export const VISITOR_METHOD = 'ease';

/** "Recommend for me": the search for titles, and the list for the visitor's picks. */
export class Visitor {
  readonly search: ItemSearch;
  readonly model: SuitedModel;
  readonly list: Recommendations;

  constructor(private readonly session: Session) {
    const { host, data, settings, picks } = session;
    const visible = (): boolean => settings.view === 'me';
    this.search = new ItemSearch(host, data, visible, true);
    this.model = new SuitedModel(session, VISITOR_METHOD, visible);
    this.list = new Recommendations(host, {
      trained: () => this.model.trainer.value,
      query: () => picks.history,
      ratingModel: () => (this.likesAny ? session.ratingModelFor(this.model.trainer.value) : undefined),
      visible,
    });
  }

  get likesAny(): boolean {
    return this.session.picks.all.some(({ liked }) => liked);
  }
}
