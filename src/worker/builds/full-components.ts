import { optimizations } from '../../linalg/optimizations.ts';
import { formats } from '../../models/formats.ts';
import { inspectors } from '../../models/inspectors.ts';
import { rerankers } from '../../pipeline/rerankers/registry.ts';
import type { EngineComponents } from '../../runtime/scope.ts';
import { methods } from '../../training/methods.ts';

/** Every registry. Tests that create their own jobs use these without the operations. */
export const fullComponents: EngineComponents = {
  formats,
  inspectors,
  optimizations,
  methods,
  rerankers,
};
