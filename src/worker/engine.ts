import { Job, type CallState } from '../runtime/job.ts';
import type { EngineComponents } from '../runtime/scope.ts';
import { Context, type CallEnvironment, type Operation } from './context.ts';
import type { CallRequest } from './protocol.ts';

/** Everything that a build contains. What it does not list is not in its bundle. */
export interface EngineDefinition extends EngineComponents {
  operations: Record<string, Operation>;
  /** Returns a larger definition, which is loaded on demand, if that one is to answer `request`. */
  loadSuperset?(request: CallRequest): Promise<EngineDefinition | undefined>;
}

/** Runs one operation in a job of its own. It has no state: the memory and the handles are the caller's. */
export type Engine = (
  request: CallRequest,
  call: Omit<CallState, 'engine'>,
  environment: CallEnvironment,
) => Promise<unknown>;

export function createEngine(definition: EngineDefinition): Engine {
  return async (request, call, environment) => {
    // Retained before the first await, so that a later `dispose` cannot overtake this call.
    const retained = environment.store.retainAll(request.args);
    let job: Job | undefined;
    try {
      const engine = (await definition.loadSuperset?.(request)) ?? definition;
      // Not a copy, because the caller sets `canceled` on this object.
      job = new Job(Object.assign(call, { engine }));
      const context = new Context(job, environment, retained);
      return await engine.operations[request.name](context, ...(request.args as never[]));
    } finally {
      job?.close();
      for (const entry of retained.values()) entry.release();
    }
  };
}
