import { evaluate, hals, memory, scale, threads, visitor } from './budgets.ts';
import { calls, shapes } from './calls.ts';
import { command, highRank, nmf, pca, pipeline, ranks, top } from './covariance.ts';
import { byDefault } from './default.ts';
import { element } from './element.ts';
import { growth } from './growth.ts';
import { interfaces } from './interfaces.ts';
import { kernels } from './kernels.ts';
import { page, pageAuto, pageSize } from './page.ts';
import { published } from './published.ts';
import { parquet, read } from './reading.ts';
import { ease, rmfLibmf, rmfSurprise, slim, wrmf } from './rivals.ts';
import type { Row } from './row.ts';

/** The rows that have targets, by the name that `--rows` takes, in the order of the tables. */
export const TARGET_ROWS: Record<string, Row> = {
  default: byDefault,
  slim,
  pca,
  'high-rank': highRank,
  nmf,
  top,
  wrmf,
  'rmf-libmf': rmfLibmf,
  'rmf-surprise': rmfSurprise,
  read,
  parquet,
  pipeline,
  command,
  page,
  'page-auto': pageAuto,
  'page-size': pageSize,
  element,
  published,
  visitor,
  evaluate,
  threads,
  growth,
  memory,
  hals,
  scale,
};

/** These are for finding what is slow, and run only when named. */
export const EXTRA_ROWS: Record<string, Row> = { ease, ranks, kernels, calls, shapes, interfaces };

export const ROWS = { ...TARGET_ROWS, ...EXTRA_ROWS };
