import type { Ranker } from './contract.ts';

/** score = Σ weights[name] × feature, where `featureNames` names the feature columns in order. */
export function createLinearRanker(featureNames: string[], weights: Record<string, number>): Ranker {
  for (const name of featureNames)
    if (!(name in weights)) throw new Error(`The linear ranker has no weight for the feature "${name}".`);
  return {
    scoreCandidates(_job, features) {
      const scores = new Float32Array(features[0].length);
      for (const [index, column] of features.entries()) {
        const weight = weights[featureNames[index]];
        for (let offset = 0; offset < scores.length; offset++) scores[offset] += weight * column[offset];
      }
      return scores;
    },
  };
}
