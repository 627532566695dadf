/** A format declares how one kind of fitted model is stored, validated, published and opened. */
import type * as v from 'valibot';
import type { ScorerDefinition, ServingContext } from './contract.ts';
import type { Fitted } from './fitted.ts';

export type ModelSizes = { items: number; users: number };

export type SectionSchemas = Partial<Record<'numbers' | 'shared' | 'perItem' | 'perUser', v.ObjectEntries>>;

/**
 * What a tensor holds, which determines how it is published.
 * - `pairs`: sparse item-to-item weights. Each needs `minSupport` users, and is quantized and may be pruned.
 * - `vectors`: item vectors, whose rank is bounded. Quantized.
 * - `totals`: one statistic per item over all of its users. Quantized.
 * - `aggregate`: a `shared` statistic over all items, or over groups of at least `minSupport` users. Unchanged.
 */
export type TensorKind = 'pairs' | 'vectors' | 'totals' | 'aggregate';

/** The declared names in sections of `Fitted`. A section with only an index signature declares none. */
type FieldNames<T> = T extends object ? (string extends keyof T ? never : keyof T) : never;

export interface Format<F extends Fitted = Fitted> {
  /**
   * What each section must hold before a kernel may read it. An omitted section must be empty. `fitted` is not yet
   * validated: sizes may be read from it, and bad input may throw.
   */
  schema(fitted: F, sizes: ModelSizes): SectionSchemas;
  /** The key in a model file of each number and tensor, by its name in memory. A stored key never changes. */
  storedKeys: Record<FieldNames<F['numbers'] | F['shared'] | F['perItem'] | F['perUser']>, string>;
  /** The kind of each `shared` and `perItem` tensor that may be published. Publishing rejects any other. */
  publicTensors?: Partial<Record<FieldNames<F['shared'] | F['perItem']>, TensorKind>>;
  /** Whether it is made of other fitted models. */
  hasMembers?: boolean;
  /** Whether it holds nothing of any item, so that it can be opened on new items too. */
  coversCatalog?: boolean;
  open(fitted: F, context: ServingContext): ScorerDefinition;
}
