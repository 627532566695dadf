// Every kernel: those that serve, and those that only fitting and evaluation need.
export * from './serving';
export { crossProduct, sumPartials } from './cross-product';
export { diagonalize, tridiagonalize } from './eigen';
export { perturbRows } from './gibbs';
export { moments } from './moments';
export { fillUniform } from './random';
export { rankEntries } from './rank-entries';
export { copyKept, countKept, decodeValues, markAtLeast, markRandom } from './select-entries';
export { countColumns, placeColumns, scatterColumns } from './transpose';
export { conjugateRows } from './conjugate-rows';
export { dampCounts } from './damp-counts';
export { lowerGram, mirrorLower, quadraticForms, subtractSquare, takeColumns } from './sweep';
export { bprFactors } from './bpr-factors';
export { dealItems } from './bpr-schedule';
export { bprWeights } from './bpr-weights';
export { nearestRows } from './nearest-rows';
export { magnitudes } from './magnitudes';
export { companions } from './companions';
