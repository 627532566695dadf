import type { Job } from '../../runtime/job.ts';

const CANCEL_POLL_MS = 20;

/** Awaits `task`, which may run on another thread, while polling `job` for cancellation. Returns null if it fails. */
export async function awaitTask<T extends object>(job: Job, task: Promise<T | null>): Promise<T | null> {
  const settled = task.catch(() => null);
  for (;;) {
    await job.yieldControl();
    const timeout = new Promise<undefined>((resolve) => setTimeout(resolve, CANCEL_POLL_MS));
    const result = await Promise.race([settled, timeout]);
    if (result !== undefined) return result;
  }
}
