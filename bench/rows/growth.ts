// Time and memory with ten times the users, the items and the rows.
import { join } from 'node:path';
import { describedFile } from '../data/sets.ts';
import { amount } from '../format.ts';
import { runScript } from '../peers/process.ts';
import type { Case, Costs } from '../tasks/growth.ts';
import type { Row } from './row.ts';

const MOST_GROWTH = 15;

const CASES: (Omit<Case, 'files'> & { name: string; data?: string })[] = [
  ...['slim', 'itemknn', 'sequence', 'trending', 'content'].map((method) => ({
    name: method,
    options: { method },
  })),
  { name: 'auto', options: { method: 'auto' }, rerank: true },
  { name: 'bprslim with one heavy user', options: { method: 'bprslim' }, data: 'heavy-user' },
  { name: 'ease', options: { method: 'ease' }, data: 'few-items', cubic: true },
  {
    name: 'covariance with neighbors',
    options: { method: 'covariance', formulation: 'user', rank: 20, neighbors: 40 },
  },
];

export const growth: Row = {
  sizes: ['usual'],
  async *measure({ size }) {
    for (const { name, data = size, ...rest } of CASES) {
      const job: Case = { ...rest, files: [describedFile(data), describedFile(`tenfold-${data}`)] };
      const [usual, tenfold] = runScript<Costs[]>(join(import.meta.dirname, '../tasks/growth.ts'), job);
      for (const [call, { value, unit }] of Object.entries(usual))
        yield {
          work: `Growth of ${name}: ${call}`,
          where: 'Node',
          value: tenfold[call].value / value,
          unit: 'times',
          accuracy: `${amount(value, unit)} to ${amount(tenfold[call].value, unit)}`,
          target: { must: MOST_GROWTH },
        };
    }
  },
};
