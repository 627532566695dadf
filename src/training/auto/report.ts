/** What `auto` chose: in plain words, and as an earlier model's report that a new fit follows. */
import * as v from 'valibot';
import type { FitReport } from '../../types/model.ts';
import { COEFFICIENT_COUNT } from './repeats.ts';
import { rankingMethods } from './trials.ts';

export type Choice = Required<Pick<FitReport, 'members' | 'validation' | 'tuning'>>;

const real = v.pipe(v.number(), v.finite());
const power = v.pipe(real, v.minValue(-4), v.maxValue(4));

/** A model file's report is not checked on loading. */
const FOLLOWABLE = v.object({
  members: v.pipe(
    v.array(
      v.object({
        method: v.picklist(Object.keys(rankingMethods)),
        options: v.object({}),
        recency: v.optional(v.picklist(['steps', 'days'])),
        weight: v.pipe(real, v.minValue(0)),
      }),
    ),
    v.someItem(({ weight }) => weight > 0),
  ),
  tuning: v.object({
    validation: v.picklist(['random', 'last', 'time']),
    trendPower: power,
    popularityPower: power,
    halfLife: v.optional(v.pipe(real, v.minValue(0))),
    repeats: v.optional(
      v.object({ weight: real, coefficients: v.pipe(v.array(real), v.length(COEFFICIENT_COUNT)) }),
    ),
  }),
});

/** Undefined where the earlier fit had nothing to choose from, or does not say what it chose. */
export function parseChoice(report?: FitReport): Choice | undefined {
  const { members, validation, tuning } = report ?? {};
  return v.is(FOLLOWABLE, { members, tuning }) ? ({ members, validation, tuning } as Choice) : undefined;
}

const HIDDEN = {
  random: 'items hidden at random',
  last: 'what each user chose last',
  time: 'the latest events of the log',
};

const listed = (parts: string[]): string => new Intl.ListFormat('en').format(parts);

export function describeChoice({ members, validation, tuning }: Choice): string {
  const shares = new Map<string, number>();
  for (const { method, weight } of members)
    if (weight > 0) shares.set(method, (shares.get(method) ?? 0) + weight);
  const names = [...shares].sort((a, b) => b[1] - a[1]);
  const chosen = names.map(([name, share]) =>
    names.length > 1 ? `${name} (${Math.max(1, Math.round(100 * share))}%)` : name,
  );
  const extras = [
    members.some(({ recency, weight }) => recency && weight > 0) && 'what someone did last',
    tuning.trendPower > 0 && 'what sells now',
    tuning.repeats && 'what they buy again',
  ].filter((text) => typeof text === 'string');
  const lead = validation / tuning.baseline;
  const comparison =
    lead >= 1.95 && tuning.baseline > 0
      ? `${lead.toFixed(1)} times as well as`
      : lead >= 1.005
        ? `${tuning.baseline > 0 ? `${Math.round(100 * (lead - 1))}% ` : ''}better than`
        : 'no better than';
  const figures = [validation, tuning.baseline].map((score) => (100 * score).toFixed(1)).join(' against ');
  return `Chose ${listed(chosen)}${extras.length ? `, with weight on ${listed(extras)}` : ''}. It finds ${HIDDEN[tuning.validation]} ${comparison} the best sellers do (NDCG@20 ${figures}).`;
}
