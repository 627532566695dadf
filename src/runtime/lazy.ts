import type { Job } from './job.ts';
import type { Scope } from './scope.ts';

export type Lazy<T> = (job: Job) => Promise<T>;

/**
 * Memoizes `build`, whose arrays then live as long as `scope`. The first job to call it builds, and other jobs wait.
 * If the build fails or is canceled, the next of them retries.
 */
export function lazy<T>(scope: Scope, build: (job: Job) => Promise<T>): Lazy<T> {
  let built: T | undefined;
  let building: Promise<unknown> | undefined;
  return async (job) => {
    while (building) {
      await building.catch(() => {});
      // Each waiter resumes in its own turn of the event loop, so that they do not all allocate at once.
      await job.yieldControl(true);
    }
    if (built === undefined) {
      building = job
        .withChildScope(build)
        .then((value) => (built = job.transferOwnership(value, scope)))
        .finally(() => (building = undefined));
      await building;
    }
    return built!;
  };
}
