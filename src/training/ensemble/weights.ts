/** Blending by least squares, with weights that are not negative and add up to 1. */

const MAX_STEPS = 5000;

/**
 * The weights w of the first `count` members that minimize wᵀEw, the blend's mean squared error, and that minimum.
 * `products[j][k]` is the mean product of the errors of members j and k.
 */
export function solveBlendWeights(
  products: number[][],
  count: number,
): { weights: number[]; meanSquare: number } {
  const members = [...Array(count).keys()];
  const best = members.reduce((best, k) => (products[k][k] < products[best][best] ? k : best));
  const weights = members.map((k) => Number(k === best));
  const gradient = members.map((k) => products[k][best]);

  // Pairwise Frank-Wolfe with exact line search: weight moves from the largest gradient to the smallest.
  for (let step = 0; step < MAX_STEPS; step++) {
    const to = members.reduce((to, k) => (gradient[k] < gradient[to] ? k : to));
    const from = members.reduce((from, k) => (weights[k] > 0 && gradient[k] > gradient[from] ? k : from), to);
    const gain = gradient[from] - gradient[to];
    if (gain <= 1e-7 * products[best][best]) break;
    const curvature = products[to][to] - 2 * products[to][from] + products[from][from];
    const stepSize = curvature * weights[from] > gain ? gain / curvature : weights[from];
    weights[from] -= stepSize;
    weights[to] += stepSize;
    for (const k of members) gradient[k] += stepSize * (products[k][to] - products[k][from]);
  }
  return {
    weights,
    meanSquare: Math.max(
      0,
      weights.reduce((sum, weight, k) => sum + weight * gradient[k], 0),
    ),
  };
}
