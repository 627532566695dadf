// The budgets of the embeddable element.
import { readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { ROOT, useTemporaryFile } from '../cache.ts';
import { csvFile } from '../data/sets.ts';
import { runCommand } from '../hosts/command.ts';
import { firstList, SCRIPT } from '../hosts/element.ts';
import { median, repeat } from '../timing.ts';
import type { Result } from '../result.ts';
import type { Row } from './row.ts';

const HISTORY = ['0', '1', '2', '3', '4'];
const SHOP = ['orders.csv', 'products.csv'].map((name) => join(ROOT, 'public/sample', name));

export const element: Row = {
  table: 'budgets',
  sizes: ['movielens'],
  built: true,
  async *measure({ size }) {
    const ratings = csvFile(size);
    yield* useTemporaryFile<Result>('model.covarec', async function* (modelFile) {
      runCommand(['train', ratings, '--method', 'covariance', '--rank', '20', '--force', '-o', modelFile]);
      yield {
        work: 'Model file to first list painted, rank 20',
        where: 'Element',
        value: median(await repeat(() => firstList(modelFile, HISTORY), 3000)),
        unit: 'ms',
        accuracy: `a file of ${Math.round(statSync(modelFile).size / 1000)} kB`,
        target: size === 'movielens' ? { must: 100 } : undefined,
      };
      runCommand(['train', ...SHOP, '--force', '-o', modelFile]);
      for (const downloaded of [false, true])
        yield {
          work: `Model file ${downloaded ? 'downloaded' : 'at hand'} to first list painted, no options, the page's thread slowed four times`,
          size: 'shop',
          where: 'Element',
          value: median(
            await repeat(() => firstList(modelFile, ['COF-108', 'COF-112'], 4, downloaded), 5000),
          ),
          unit: 'ms',
          target: { must: 150 },
        };
    });
    yield {
      work: 'Gzipped download of the element with its worker',
      where: 'Element',
      value: gzipSync(readFileSync(join(ROOT, SCRIPT))).length / 1000,
      unit: 'kB',
      target: { must: 60, goal: 45 },
    };
  },
};
