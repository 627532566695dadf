/** What other directories use of the score algebra. */
export { cacheSingleRow, createProductScores, materializeRow } from './algebra.ts';
export * from './batches.ts';
export { boostScores, scaleScores, sumScores } from './operators.ts';
export type { Scores } from './recipe.ts';
export * from './top-k.ts';
