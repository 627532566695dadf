// The kernels in the page's first download: those that read ratings, fit the opening model and make its lists.
export { combine } from './dense/combine';
export { crossProduct, sumPartials } from './dense/cross-product';
export { denseProduct } from './dense/dense-product';
export { packPanels } from './dense/panels';
export { rowDots, scaleColumns, scaleRows } from './dense/rows';
export { fillUniform } from './sample/random';
export { excludeEntries, topRows } from './select/top-rows';
export { cholesky, substituteRows } from './solve/cholesky';
export { diagonalize, tridiagonalize } from './solve/eigen';
export { mergeRows } from './sparse/merge-rows';
export { rowMeans } from './sparse/row-means';
export { scaleEntries } from './sparse/scale-entries';
export { copyKept, countKept, markAtLeast } from './sparse/select-entries';
export { cutRows, sparseProduct } from './sparse/sparse-product';
export { countStaged, scatterStaged } from './sparse/stage';
export { countColumns, placeColumns, scatterColumns } from './sparse/transpose';
export { addColumns } from './sparse/wide-product';
export { zero } from './dense/zero';
