// Reading a file into a matrix, against pandas and Polars.
import { cachedFile } from '../cache.ts';
import { csvFile } from '../data/sets.ts';
import { scientific } from '../peers/process.ts';
import type { Target } from '../result.ts';
import { MAIN_SIZES, ratioTarget, type Row } from './row.ts';

/** `job` is the name of the peer's job. */
const reading = (
  work: string,
  name: string,
  job: string,
  fileOf: (size: string) => string,
  { must, goal }: Required<Target>,
): Row => ({
  table: 'peers',
  sizes: MAIN_SIZES,
  async *measure({ size, hosts, peer }) {
    const file = fileOf(size);
    const theirs = await peer(job, () => scientific(job, { file }));
    for (const host of hosts) {
      const ours = await host.run('read', { file });
      yield {
        work,
        where: host.label,
        value: ours.ms,
        unit: 'ms',
        inaccurate: ours.accuracy !== theirs.accuracy,
        peer: { name, ms: theirs.ms },
        target: ratioTarget(size, host, must, goal),
      };
    }
  },
});

const parquetFile = (size: string): string =>
  cachedFile(`${size}.parquet`, (parquet) => scientific('to_parquet', { csv: csvFile(size), parquet }));

export const read = reading('Reading CSV', 'pandas', 'read_csv', csvFile, { must: 1, goal: 2 });
export const parquet = reading('Reading Parquet', 'Polars', 'read_parquet', parquetFile, {
  must: 0.7,
  goal: 1.5,
});
