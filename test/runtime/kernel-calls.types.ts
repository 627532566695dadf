/** Checked by `npm run typecheck`, which fails if one of the marked calls is accepted. */
import type { Job } from '../../src/runtime/job.ts';

export async function wrongCalls(job: Job, floats: Float32Array, integers: Uint32Array): Promise<void> {
  const workload = { count: 1, work: 1 };
  await job.run('packPanels', workload, floats, floats, 4, 4, integers);
  await job.run('packPanels', workload, floats, floats, 4, 4, undefined);
  // @ts-expect-error There is no such kernel.
  await job.run('packPanel', workload, floats, floats, 4, 4, integers);
  // @ts-expect-error An argument is missing.
  await job.run('packPanels', workload, floats, floats, 4, 4);
  // @ts-expect-error There is one argument too many.
  await job.run('packPanels', workload, floats, floats, 4, 4, integers, 4);
  // @ts-expect-error The array has the wrong elements.
  await job.run('packPanels', workload, floats, floats, 4, 4, floats);
  // @ts-expect-error A number is no array.
  await job.run('packPanels', workload, floats, 0, 4, 4, integers);
  // @ts-expect-error An array is no number.
  await job.run('packPanels', workload, floats, floats, integers, 4, integers);
  // @ts-expect-error This array may not be left out.
  await job.run('packPanels', workload, undefined, floats, 4, 4, integers);
}
