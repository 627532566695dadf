import { type Ratings, readRatings } from '../../index.ts';
import { counted, rowNoun } from '../format.ts';
import { downloadAll } from './download.ts';
import { type Change, changed, dataFile, type DataSet } from './kept/data-set.ts';
import type { Library } from './kept/library.ts';
import { sampleWith } from './sources.ts';
import { type Call, hasCode } from './task.ts';

export interface Loaded {
  /** The data set as it was when it was read. The library has it as it is now. */
  source: DataSet;
  ratings: Ratings;
  seconds: number;
}

/** A data set to read, with a change that is kept only if the reading works. */
export interface Plan {
  set: DataSet;
  change?: Change;
  /** Fetches its addresses again, although their files are at hand. */
  refetch?: boolean;
}

export type Outcome = { plan: Plan } & ({ loaded: Loaded; error?: never } | { error: Error; loaded?: never });

export function sizeOf({
  summary: { ratings, users, items, kind, guestOrders, catalogItems },
}: Ratings): string {
  if (ratings === 0)
    return guestOrders > 0 ? counted(guestOrders, 'order') : `A catalog of ${counted(catalogItems, 'item')}`;
  return [counted(ratings, rowNoun(kind)), counted(users, 'user'), counted(items, 'item')].join(' · ');
}

/** Reads a plan. The plan that comes back includes what was fetched, so that a second try needs no network. */
export async function carryOut(plan: Plan, library: Library, call: Call): Promise<Outcome> {
  try {
    const { id, urls, files } = plan.set;
    const fetches = urls.length > 0 && (plan.refetch || !files.some(({ fetched }) => fetched));
    const downloads = fetches ? await downloadAll(urls, call) : [];
    if (fetches && !sampleWith(id)) plan = withFetched(plan, downloads.splice(0));
    const source = changed(plan.set, plan.change);
    const contents = await Promise.all(source.files.map((file) => library.contentOf(file)));
    const start = performance.now();
    const ratings = await readRatings([...contents, ...downloads], { ...source.options, ...call });
    return { plan, loaded: { source, ratings, seconds: (performance.now() - start) / 1000 } };
  } catch (error) {
    if (call.signal.aborted || hasCode(error, 'WORKER_LOST')) throw error;
    return { plan, error: error as Error };
  }
}

/** The plan with one more change after its own. */
export function amended({ set, change }: Plan, more: Change): Plan {
  return { set, change: (stored) => changed(changed(stored, change), more) };
}

function withFetched(plan: Plan, downloads: File[]): Plan {
  const fresh = downloads.map((file) => ({ ...dataFile(file), fetched: true }));
  return amended(plan, ({ files }) => ({ files: [...files.filter(({ fetched }) => !fetched), ...fresh] }));
}

/** The keys of the files that gave no ratings. An archive is not among the reports, which name what is in it. */
export function asidesOf({ source, ratings }: Loaded): string[] {
  const reported = (name: string, asRatings: boolean): boolean =>
    ratings.files.some((report) => report.name === name && (report.use === 'ratings') === asRatings);
  return source.files
    .filter(
      ({ name, key }) => source.asides?.includes(key) || (reported(name, false) && !reported(name, true)),
    )
    .map(({ key }) => key);
}
