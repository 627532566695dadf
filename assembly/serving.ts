// The kernels that serving a fitted model needs. Each is `kernel(start, end, scratch, output, …inputs)`: it works
// on its range alone, allocates nothing, and keeps no state. Kernels may read up to 64 bytes past an array.
export { bprPeople } from './sample/bpr-people';
export { cholesky, substituteRows } from './solve/cholesky';
export { combine } from './dense/combine';
export { denseProduct } from './dense/dense-product';
export { divergenceStep } from './solve/divergence';
export { hals } from './solve/hals';
export { hingeSquares, stepThresholds } from './solve/hinge';
export { packPanels } from './dense/panels';
export { rowMeans } from './sparse/row-means';
export { entryDots, rowDots, scaleRows } from './dense/rows';
export { solveRows } from './solve/solve-rows';
export { cutRows, sparseProduct } from './sparse/sparse-product';
export { excludeEntries, topRows } from './select/top-rows';
export { addColumns, wideProduct } from './sparse/wide-product';
export { scatterProduct } from './sparse/scatter-product';
export { addBoosted } from './select/boost';
export { addMixed } from './dense/mix';
export { scaleEntries } from './sparse/scale-entries';
export { zero } from './dense/zero';
