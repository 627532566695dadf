import type { Item, RuleOptions } from '../../index.ts';
import { without } from './items.ts';
import { offersOf, type RuleOffers, ruleOptions, type RuleSettings } from './rule-offers.ts';
import type { Session } from './session.ts';
import { stable } from './stable.ts';

/** A shop's rules for its lists. They are kept with the data set. */
export class Rules {
  private readonly stable = stable<RuleOptions>();

  constructor(private readonly session: Session) {}

  get settings(): RuleSettings {
    return this.session.data.current?.rules ?? {};
  }

  get offers(): RuleOffers {
    return offersOf(this.session.profile.value ?? { attributes: [] });
  }

  get options(): RuleOptions {
    return this.stable(ruleOptions(this.settings, this.offers));
  }

  /** The attributes that a published file needs for them. It always has the category. */
  get attributes(): string[] {
    const { where, maxPer } = this.options;
    return Object.keys({ ...where, ...maxPer }).filter((name) => name !== 'category');
  }

  set(changes: RuleSettings): void {
    this.session.data.change(({ rules }) => ({ rules: { ...rules, ...changes } }));
  }

  setPinned({ item, title }: Item, isPinned: boolean): void {
    this.session.data.change(({ rules }) => {
      const others = without(rules?.pinned ?? [], [{ item }]);
      return { rules: { ...rules, pinned: isPinned ? [...others, { item, title }] : others } };
    });
  }
}
