/** Student's t distribution, for any positive degrees of freedom. */

/** ln Γ(x) by Stirling's series, after the recurrence Γ(x + 1) = x Γ(x) has moved `x` to where that is accurate. */
function computeLogGamma(x: number): number {
  if (x < 20) return computeLogGamma(x + 1) - Math.log(x);
  const series = 1 / (12 * x) - 1 / (360 * x ** 3) + 1 / (1260 * x ** 5) - 1 / (1680 * x ** 7);
  return (x - 0.5) * Math.log(x) - x + Math.log(2 * Math.PI) / 2 + series;
}

/** The regularized incomplete beta function Iₓ(a, b), by its continued fraction. `complement` is 1 − `x`. */
function computeIncompleteBeta(x: number, complement: number, a: number, b: number): number {
  let [numeratorRatio, denominatorRatio, fraction] = [1, 0, 1];
  // Lentz's method for 1 + d₁ / (1 + d₂ / (1 + …)).
  for (let step = 1; step < 10_000; step++) {
    const m = Math.floor(step / 2);
    const term = (x * (step % 2 ? -(a + m) * (a + b + m) : m * (b - m))) / ((a + step - 1) * (a + step));
    numeratorRatio = 1 + term / numeratorRatio;
    denominatorRatio = 1 / (1 + term * denominatorRatio);
    fraction *= numeratorRatio * denominatorRatio;
    if (Math.abs(numeratorRatio * denominatorRatio - 1) < 1e-15) break;
  }
  const logBeta = computeLogGamma(a) + computeLogGamma(b) - computeLogGamma(a + b);
  return Math.exp(a * Math.log(x) + b * Math.log(complement) - logBeta) / (a * fraction);
}

/** The two-sided p-value: P(|T| ≥ |`t`|). */
export function computePValue(t: number, degreesOfFreedom: number): number {
  const [a, b] = [degreesOfFreedom / 2, 0.5];
  const [x, complement] = [1 / (1 + t ** 2 / degreesOfFreedom), 1 / (1 + degreesOfFreedom / t ** 2)];
  // The fraction converges quickly only on one side of the distribution's mean.
  return x < (a + 1) / (a + b + 2)
    ? computeIncompleteBeta(x, complement, a, b)
    : 1 - computeIncompleteBeta(complement, x, b, a);
}

/** The `t` whose two-sided p-value is `pValue`, by bisection. */
export function computeCriticalValue(pValue: number, degreesOfFreedom: number): number {
  let [low, high] = [0, 1];
  while (computePValue(high, degreesOfFreedom) > pValue) [low, high] = [high, 2 * high];
  while (high - low > 1e-12 * high) {
    const middle = (low + high) / 2;
    if (computePValue(middle, degreesOfFreedom) > pValue) low = middle;
    else high = middle;
  }
  return high;
}
