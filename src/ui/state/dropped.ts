/** What dropped files are: a data set that is kept already, titles for the one on show, or a new one. */
import { CovarecError, type FileReport } from '../../index.ts';
import { refusedTable } from '../reader-notes.ts';
import { dataFile, type DataFile, type DataSet, fromFiles, namesOf } from './kept/data-set.ts';
import type { Library } from './kept/library.ts';
import { carryOut, type Outcome, sizeOf } from './reading.ts';
import { type Call, hasCode } from './task.ts';

const COMPARED_BYTES = 1 << 21;

export async function readDropped(
  files: File[],
  onShow: DataSet | undefined,
  library: Library,
  call: Call,
): Promise<Outcome> {
  const { twin, others } = await findTwin(files, library);
  const extended = twin && others.length > 0 && (await readTitles(others, twin, library, call));
  if (extended && extended.loaded) return extended;
  const set = twin && others.length === 0 ? twin : fromFiles(files);
  const alone = await carryOut({ set }, library, call);
  if (!onShow || onShow.id === set.id || !mayBeTitles(alone)) return alone;
  let joined: Outcome | undefined;
  try {
    joined = await readTitles(files, onShow, library, call);
    return joined.loaded ? joined : alone;
  } finally {
    if (!joined || joined.loaded) void alone.loaded?.ratings.dispose();
  }
}

/** Reads a data set with more files. They are refused unless they describe its items and add no ratings. */
export async function readTitles(
  files: File[],
  set: DataSet,
  library: Library,
  call: Call,
): Promise<Outcome> {
  const added = (await divide(files, set, library)).others.map(dataFile);
  // The first file that describes an item wins, and that should be the newest.
  const change = ({ files, asides = [] }: DataSet): Partial<DataSet> => ({
    files: [...added, ...files],
    asides: [...asides, ...added.map(({ key }) => key)],
  });
  const { plan, loaded } = await carryOut({ set, change }, library, call);
  const addsRatings = loaded && set.about !== undefined && set.about !== sizeOf(loaded.ratings);
  if (loaded && !addsRatings && (added.length === 0 || describes(added, loaded.ratings.files)))
    return { plan, loaded };
  void loaded?.ratings.dispose();
  const fault = addsRatings ? 'holds ratings, not titles' : `describes no item of ${set.name}`;
  const message = `${namesOf(added)} ${fault}. A titles file has a column of item ids and a column of titles.`;
  return { plan, error: new CovarecError('NOT_RATINGS', message) };
}

/** An archive or a workbook is reported under the names of its parts. */
function describes(added: DataFile[], reports: FileReport[]): boolean {
  const catalogs = reports.filter(({ use }) => use === 'titles' || use === 'links');
  return added.some(({ name }) =>
    reports.some((report) => report.name === name)
      ? catalogs.some((report) => report.name === name)
      : catalogs.length > 0,
  );
}

/** A table that the reader refused, or in which hardly an item repeats. */
function mayBeTitles({ loaded, error }: Outcome): boolean {
  if (!loaded) return !hasCode(error, 'ONE_PERSON') && refusedTable(error) !== undefined;
  const { ratings, items, guestOrders } = loaded.ratings.summary;
  return ratings + guestOrders <= 1.1 * items;
}

/** The kept data set whose ratings are all among the files, and the files that it lacks. */
async function findTwin(files: File[], library: Library): Promise<{ twin?: DataSet; others: File[] }> {
  let best: { twin?: DataSet; others: File[] } = { others: files };
  for (const set of library.all) {
    const { held, others } = await divide(files, set, library);
    const whole = set.files.every((file) => held.has(file) || set.asides?.includes(file.key));
    if (whole && others.length < best.others.length) best = { twin: set, others };
  }
  return best;
}

/** Which of the data set's files are among `files`, by their content, and which of `files` are new to it. */
async function divide(
  files: File[],
  set: DataSet,
  library: Library,
): Promise<{ held: Set<DataFile>; others: File[] }> {
  const [held, known] = [new Set<DataFile>(), new Set<File>()];
  for (const file of files)
    for (const kept of set.files.filter(({ size }) => size === file.size)) {
      // A file that cannot be read is no twin, and the reader says what is wrong with it.
      const same = library.contentOf(kept).then((content) => sameBytes(file, content));
      if (!(await same.catch(() => false))) continue;
      held.add(kept);
      known.add(file);
    }
  return { held, others: files.filter((file) => !known.has(file)) };
}

async function sameBytes(one: Blob, other: Blob): Promise<boolean> {
  for (let start = 0; start < one.size; start += COMPARED_BYTES) {
    const [a, b] = await Promise.all(
      [one, other].map(
        async (blob) => new Uint8Array(await blob.slice(start, start + COMPARED_BYTES).arrayBuffer()),
      ),
    );
    for (let index = 0; index < a.length; index++) if (a[index] !== b[index]) return false;
  }
  return true;
}
