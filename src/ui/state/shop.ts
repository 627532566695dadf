import { ItemSearch } from './item-search.ts';
import { Rules } from './rules.ts';
import type { Session } from './session.ts';
import { SuitedModel } from './suited-model.ts';

/** What "What's next" and "Put it on your site" share. */
export interface Shop {
  model: SuitedModel;
  rules: Rules;
  /** For an item to pin. */
  search: ItemSearch;
}

const shops = new WeakMap<Session, Shop>();

/** Made when the first of those views is shown. */
export function shopOf(session: Session): Shop {
  const visible = (): boolean => ['next', 'site'].includes(session.settings.view);
  if (!shops.has(session))
    shops.set(session, {
      model: new SuitedModel(session, 'auto', visible),
      rules: new Rules(session),
      search: new ItemSearch(session.host, session.data, visible),
    });
  return shops.get(session)!;
}
