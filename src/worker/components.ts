/**
 * What a build may list beside its operations. Each layer reads its own member from `job.engine`. Nothing imports this
 * file, so the augmentation stays out of the package's bundled types.
 */
import type { optimizations } from '../linalg/optimizations.ts';
import type { formats } from '../models/formats.ts';
import type { InspectorRegistry } from '../models/inspection.ts';
import type { rerankers } from '../pipeline/rerankers/registry.ts';
import type { methods } from '../training/methods.ts';

declare module '../runtime/scope.ts' {
  interface EngineComponents {
    /** The model formats that can be opened, by stored name. */
    formats: typeof formats;
    /** Explanations, embeddings and similar users, by format name. */
    inspectors?: InspectorRegistry;
    /** Faster paths that may replace the general ones. */
    optimizations?: Partial<typeof optimizations>;
    /** The methods that can be trained, by name. */
    methods?: typeof methods;
    /** In order of application. */
    rerankers: typeof rerankers;
  }
}
