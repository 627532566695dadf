// Every call of the library, on usual and on awkward shapes of data.
import { AWKWARD, describedFile } from '../data/sets.ts';
import type { Row } from './row.ts';

/** Of every method, unless some are named. */
const everyCall = (sizes: string[], methods?: string[]): Row => ({
  sizes,
  hosts: ['node'],
  async *measure({ size, hosts }) {
    for (const host of hosts)
      for (const method of methods ?? (await host.run('methodNames', undefined))) {
        const times = await host.run('everyCall', { file: describedFile(size), options: { method } });
        for (const [call, value] of Object.entries(times))
          yield { work: `${method}: ${call}`, where: host.label, value, unit: 'ms' };
      }
  },
});

export const calls = everyCall(['100K', ...AWKWARD.map((name) => `small-${name}`)]);
export const shapes = everyCall(AWKWARD, ['auto']);
