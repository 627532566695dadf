import type { Item, Profile, RuleOptions } from '../../index.ts';

/** What the user has set. A rule counts only while the catalog has an attribute for it. */
export interface RuleSettings {
  available?: boolean;
  maxPrice?: number;
  maxPerCategory?: number;
  maxPerMaker?: number;
  diversity?: number;
  /** A category whose items rise. */
  favored?: string;
  /** The items that lead every list. */
  pinned?: readonly Item[];
}

/** What a favored item's score is multiplied by. */
const FAVORED_BY = 2;

type Attribute = Profile['attributes'][number];

/** The attribute that each rule would go by. A rule with none is not offered. */
export type RuleOffers = Partial<
  Record<Exclude<keyof RuleSettings, 'diversity' | 'favored' | 'pinned'>, Attribute>
>;

export function offersOf({ attributes }: Pick<Profile, 'attributes'>): RuleOffers {
  const find = (type: Attribute['type'], pattern: RegExp): Attribute | undefined =>
    attributes.find(
      (one) => one.type === type && pattern.test(one.name.toLowerCase().replace(/[^a-z]/g, '')),
    );
  return {
    available:
      find('flag', /^(is)?(instock|available)$/) ??
      find('number', /^(variant)?(stock|inventory)(qty|quantity|level)?$/),
    // A rule's attribute is published, so this must never be the price that the shop pays.
    maxPrice: find('number', /^(variant|regular|unit|retail)?price$/),
    maxPerCategory: find('categories', /^category$/),
    maxPerMaker: find('categories', /^(brand|vendor|authors?|artist)$/),
  };
}

export function ruleOptions(settings: RuleSettings, offers: RuleOffers): RuleOptions {
  const gather = <T>(...rules: [keyof RuleOffers, T][]): Record<string, T> | undefined => {
    const set = rules.filter(([rule]) => offers[rule] && settings[rule]);
    return set.length > 0
      ? Object.fromEntries(set.map(([rule, value]) => [offers[rule]!.name, value]))
      : undefined;
  };
  const { favored, pinned = [] } = settings;
  return {
    where: gather<true | { min?: number; max?: number }>(
      ['available', offers.available?.type === 'flag' || { min: 1 }],
      ['maxPrice', { max: settings.maxPrice }],
    ),
    maxPer: gather(['maxPerCategory', settings.maxPerCategory!], ['maxPerMaker', settings.maxPerMaker!]),
    diversity: settings.diversity || undefined,
    boost: favored && offers.maxPerCategory ? { where: { category: favored }, by: FAVORED_BY } : undefined,
    pin: pinned.length > 0 ? pinned.map(({ item }) => item) : undefined,
  };
}
