/** The options that select what an evaluation reports. */
import * as v from 'valibot';
import { defineBoolean, defineStructured } from '../options.ts';

const MAX_CUTOFF_COUNT = 100;
const MAX_CUTOFF = 100_000;

export const reportOptions = {
  cutoffs: defineStructured(
    v.pipe(
      v.array(v.pipe(v.number(), v.integer(), v.minValue(1), v.maxValue(MAX_CUTOFF))),
      v.minLength(1),
      v.maxLength(MAX_CUTOFF_COUNT),
      v.transform((cutoffs) => [...new Set(cutoffs)].sort((a, b) => a - b)),
    ),
    `a list of 1 to ${MAX_CUTOFF_COUNT} whole numbers from 1 to ${MAX_CUTOFF}, such as [5, 10, 20]`,
    'Further list lengths to evaluate in the same pass',
  ),
  perUser: defineBoolean({ default: false, help: "Report each tested user's metrics" }),
};

export interface ReportSettings {
  cutoffs?: number[];
  perUser?: boolean;
}

/** `count` is the cutoff of the main metrics. */
export type Cutoffs = Pick<ReportSettings, 'cutoffs'> & { count: number };

/** The list length that covers every cutoff. */
export const getListLength = ({ count, cutoffs = [] }: Cutoffs): number => Math.max(count, ...cutoffs);
