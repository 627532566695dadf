import { boost } from './boost.ts';
import type { Reranker } from './contract.ts';
import { diversity } from './diversity.ts';
import { maxPer } from './max-per.ts';
import { pin } from './pin.ts';
import { steering } from './steering.ts';
import { variants } from './variants.ts';

/** In order of application. */
export const rerankers: Reranker[] = [
  boost,
  pin,
  maxPer,
  variants,
  diversity,
  steering, // Last, so that no `rerankItems` undoes its quota.
];
