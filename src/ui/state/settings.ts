import type { MethodInfo, OptionCatalog, OptionInfo, OptionValue, TrainOptions } from '../../index.ts';
import type { Address, Params } from './address.ts';
import { stable } from './stable.ts';

export const VIEWS = ['lists', 'me', 'next', 'compare', 'data', 'downloads', 'site'] as const;
export type ViewName = (typeof VIEWS)[number];

const DEFAULT_METHOD = 'covariance';
const CATALOG_METHOD = 'content';
export const STEPS = 100;

/** What the address's text means: a view, a method with its options, and the steering. */
export class Settings {
  catalog?: OptionCatalog;
  /** The data has items and no ratings, which only one method can use. */
  catalogOnly = false;
  /** How often a method has been chosen. Choosing the same one again is a request too. */
  choices = 0;
  private readonly stable = stable<TrainOptions>();

  constructor(readonly address: Address) {}

  get view(): ViewName {
    return VIEWS.find((view) => view === this.address.params.view) ?? 'lists';
  }

  get methodName(): string {
    return this.address.params.method || (this.catalogOnly ? CATALOG_METHOD : DEFAULT_METHOD);
  }

  /** The method is the one that the page opens on, and nobody chose it. */
  get usesOpeningMethod(): boolean {
    return !this.address.params.method && !this.catalogOnly;
  }

  get method(): MethodInfo | undefined {
    return this.methodNamed(this.methodName);
  }

  /** The method's own options, then those of every method, as far as a control can set them. */
  get declared(): [string, OptionInfo][] {
    return Object.entries({ ...this.method?.options, ...this.catalog?.train }).filter(
      ([name, { type }]) => type !== 'structured' && name !== 'method' && name !== 'threads',
    );
  }

  /** What to train. */
  get training(): TrainOptions | undefined {
    if (!this.catalog) return undefined;
    const options = this.declared.flatMap(([name, info]) => {
      const text = this.address.params[name];
      return text && parse(text, info) !== info.default ? [[name, parse(text, info)]] : [];
    });
    return this.stable({ method: this.methodName, ...Object.fromEntries(options) });
  }

  /** All that the address sets but the view: what a data set remembers. */
  get chosen(): Params {
    const entries = Object.entries(this.address.params).filter(([name, text]) => text && name !== 'view');
    return Object.fromEntries(entries.sort());
  }

  /** nᵤ in hundredths. */
  get step(): number {
    const share = Number(this.address.params.penalizedShare) || 0;
    return Math.round(STEPS * Math.min(1, Math.max(0, share)));
  }

  get wantsPaperPenalty(): boolean {
    return this.address.params.penalty === 'paper';
  }

  methodNamed(name: string | undefined): MethodInfo | undefined {
    return this.catalog?.methods.find((method) => method.name === name);
  }

  labelOf(name: string): string {
    return this.methodNamed(name)?.label ?? name;
  }

  show(view: ViewName): void {
    this.address.set(viewParams(view));
  }

  restore(settings: Params): void {
    this.address.set({ ...unset(Object.keys(this.chosen)), ...settings });
  }

  setStep(step: number): void {
    this.address.edit('penalizedShare', step ? String(step / STEPS) : '');
  }

  /** Resets the options, because one name can mean different things to two methods. */
  chooseMethod(method: string | undefined, more: Params = {}): void {
    this.choices++;
    this.address.set({ ...unset(Object.keys(this.method?.options ?? {})), method, ...more });
  }

  usePaperSettings(): void {
    const paper = Object.entries(this.methodNamed(DEFAULT_METHOD)?.presets.paper ?? {});
    const params = Object.fromEntries(paper.map(([name, value]) => [name, String(value)]));
    this.reset({ ...params, formulation: 'user', reduction: 'pca', penalty: 'paper' });
  }

  reset(more: Params = {}): void {
    this.chooseMethod(undefined, {
      ...unset(this.declared.map(([name]) => name)),
      penalty: undefined,
      ...more,
    });
  }
}

export const viewParams = (view: ViewName): Params => ({ view: view === 'lists' ? undefined : view });

const unset = (names: string[]): Params => Object.fromEntries(names.map((name) => [name, undefined]));

/** Text that fits no type stays text, for the library to refuse in its own words. */
function parse(text: string, { type }: OptionInfo): OptionValue {
  if (type === 'boolean' && (text === 'true' || text === 'false')) return text === 'true';
  return type === 'choice' || Number.isNaN(Number(text)) ? text : Number(text);
}
