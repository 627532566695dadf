import type { Job } from '../../runtime/job.ts';
import type { Lists } from '../../types/model.ts';
import type { Context } from '../context.ts';
import type { Handle } from '../store.ts';

/** Turns a function of ratings or of a model into an operation that takes their handle. */
/* @__NO_SIDE_EFFECTS__ */
export function bindHandle<Value, Args extends unknown[], Result>(
  run: (job: Job, value: Value, ...args: Args) => Promise<Result>,
): (context: Context, handle: Handle<Value>, ...args: Args) => Promise<Result> {
  return (context, handle, ...args) => run(context.job, context.resolveHandle(handle), ...args);
}

/** As `bindHandle`, and transfers the arrays of the resulting lists instead of copying them. */
/* @__NO_SIDE_EFFECTS__ */
export function bindHandleWithTransfer<Value, Result extends Lists>(
  run: (job: Job, value: Value, options: object) => Promise<Result>,
): (context: Context, handle: Handle<Value>, options: object) => Promise<Result> {
  return async (context, handle, options) => {
    const lists = await run(context.job, context.resolveHandle(handle), options);
    context.environment.transfer!(lists.lengths, lists.indices, lists.scores);
    return lists;
  };
}
