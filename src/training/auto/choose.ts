/** Which members a blend has, their weights, and how much trend and popularity count. */
import type { Job } from '../../runtime/job.ts';
import type { Powers } from './scales.ts';
import type { Shortlist } from './shortlists.ts';
import {
  computeGains,
  computeScoreMoments,
  fitBlendRegression,
  applyBlendWeights,
  type Blend,
} from './weights.ts';

const POWERS: Record<keyof Powers, number[]> = {
  trendPower: [0, 0.25, 0.5, 0.75, 1, 1.25, 1.5],
  popularityPower: [0, -0.1, 0.1, -0.2, 0.2, -0.3, 0.3],
};

/** A fit with less of the blend is not worth its time and size. */
const LEAST_SHARE = { quick: 0.04, slow: 0.1 };
/** Blends validate alike if one is within this share of the other's gain. */
const ALIKE = 0.97;

export interface Member {
  /** Members that ask one fit in different ways share this. */
  fit: object;
  slow: boolean;
  claim?: number;
  /** Its own NDCG, and its mean score at the top of a list. */
  validation: number;
  unit: number;
}

export interface BlendProblem {
  lists: Shortlist[];
  members: Member[];
  hasTrend: boolean;
  scalesAt(powers: Powers): Float32Array[];
}

type Regressed = Blend & { moments: number[][] };

const total = (values: Float64Array): number => values.reduce((sum, value) => sum + value, 0);

/** How much better `after` is than `before`, less `errors` standard errors of that difference. */
function leadOf(after: Float64Array, before: Float64Array, errors: number): number {
  const squares = total(after.map((gain, at) => (gain - before[at]) ** 2));
  return total(after) - total(before) - errors * Math.sqrt(squares);
}

/** One pass of the regression, on the lists of the weights before it. */
async function reweigh(job: Job, { lists, members }: BlendProblem, blend: Blend): Promise<Regressed> {
  const moments = await computeScoreMoments(job, lists, blend);
  const weights = await fitBlendRegression(
    job,
    moments,
    members.map(() => true),
  );
  return { ...blend, weights: weights ?? blend.weights, moments };
}

/** Each power leaves 0 only for a lead beyond the noise. */
async function bestPowers(job: Job, field: BlendProblem, weights: number[], powers: Powers): Promise<Powers> {
  const lists = applyBlendWeights(field.lists, {
    weights,
    scales: field.scalesAt({ trendPower: 0, popularityPower: 0 }),
  });
  for (const name of field.hasTrend
    ? (['trendPower', 'popularityPower'] as const)
    : (['popularityPower'] as const)) {
    const gains: Float64Array[] = [];
    for (const power of POWERS[name])
      gains.push(
        await computeGains(job, lists, {
          weights: [1],
          scales: field.scalesAt({ ...powers, [name]: power }),
        }),
      );
    const leads = gains.map((own) => leadOf(own, gains[0], 1));
    powers = { ...powers, [name]: POWERS[name][leads.indexOf(Math.max(...leads))] };
  }
  return powers;
}

/** Drops, one by one, the fit that falls furthest short of its share in the spread of the blended scores. */
async function prune(
  job: Job,
  { members }: BlendProblem,
  { moments, weights }: Regressed,
): Promise<number[]> {
  for (;;) {
    const spreads = weights.map((weight, k) => weight * Math.sqrt(Math.max(0, moments[k][k])));
    const whole = spreads.reduce((sum, spread) => sum + spread);
    const worth = ({ fit, slow }: Member): number =>
      spreads.reduce((sum, spread, k) => sum + (members[k].fit === fit ? spread : 0), 0) /
      whole /
      LEAST_SHARE[slow ? 'slow' : 'quick'];
    const used = members.filter((_, k) => weights[k] > 0).sort((a, b) => worth(a) - worth(b));
    const allowed = members.map(
      (member) => member.fit !== used[0].fit && used.some(({ fit }) => fit === member.fit),
    );
    const rest = worth(used[0]) < 1 && (await fitBlendRegression(job, moments, allowed));
    if (!rest) return weights;
    weights = rest;
  }
}

/** Raises each fit that claims a share of the blend to it, where the blend then validates alike. */
async function withClaims(
  job: Job,
  { lists, members }: BlendProblem,
  { weights, scales }: Blend,
): Promise<number[]> {
  const gainOf = async (weights: number[]): Promise<number> =>
    total(await computeGains(job, lists, { weights, scales }));
  for (const [k, { fit, claim = 0, unit }] of members.entries()) {
    const sizeOf = (own: boolean): number =>
      members.reduce(
        (sum, member, at) => sum + ((member.fit === fit) === own ? weights[at] * member.unit : 0),
        0,
      );
    const lacking = (sizeOf(false) * claim) / (1 - claim) - sizeOf(true);
    if (lacking <= 0) continue;
    const raised = weights.with(k, weights[k] + lacking / unit);
    if ((await gainOf(raised)) >= ALIKE * (await gainOf(weights))) weights = raised;
  }
  return weights;
}

export async function chooseBlend(
  job: Job,
  field: BlendProblem,
): Promise<{ weights: number[]; powers: Powers }> {
  const { members, hasTrend, scalesAt } = field;
  const start = { trendPower: hasTrend ? 0.5 : 0, popularityPower: 0 };
  const best = members.reduce((best, member) => (member.validation > best.validation ? member : best));
  const alone = { weights: members.map((member) => Number(member === best)), scales: scalesAt(start) };
  const rough = await reweigh(job, field, await reweigh(job, field, alone));
  const powers = await bestPowers(job, field, rough.weights, start);
  const scales = scalesAt(powers);
  const weights = await prune(job, field, await reweigh(job, field, { ...rough, scales }));
  return { weights: await withClaims(job, field, { weights, scales }), powers };
}
