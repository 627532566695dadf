import { CovarecError, quoteText } from '../../errors.ts';
import type { Job } from '../../runtime/job.ts';
import type { MatchedExport } from '../../types/ratings.ts';
import { describeItem } from '../../data/dataset.ts';
import { parseNumber } from '../cells/values.ts';
import { findFrame, type Frame } from '../schema/frame.ts';
import type { ReadResult } from '../read-result.ts';
import { normalizeName } from '../../data/names.ts';
import { detectExportSite } from '../column-names/match.ts';
import { openTables } from '../formats/open.ts';
import type { ByteSource } from '../formats/source.ts';
import { isBlank, scanTable } from '../formats/table.ts';
import { ItemMatcher, type Work } from './item-matcher.ts';

type Site = MatchedExport['site'];
/** A row's cell, by the normalized name of its column. */
type GetCell = (name: string) => string;
type Feedback = 'liked' | 'disliked' | 'unrated';

interface ExportLayout {
  key?: 'imdb' | 'goodreads';
  parseWork(getCell: GetCell): Work;
  /** Undefined for an entry of a watchlist or reading list. */
  parseFeedback(getCell: GetCell, file: string): Feedback | undefined;
}

/** `minLikedRating` is the lowest rating above the middle of the site's scale. */
function classifyRating(text: string, minLikedRating: number): Feedback | undefined {
  const rating = parseNumber(text);
  if (rating > 0) return rating >= minLikedRating ? 'liked' : 'disliked';
}

const LETTERBOXD_FILES = ['ratings.csv', 'likes/films.csv', 'diary.csv', 'watched.csv'];
const IGNORED_FILES = /(^|\/)(watchlist[^/]*$|(deleted|orphaned|lists)\/)/i;

/** Goodreads's years are those of editions, so only the films' are compared. */
const LAYOUTS: Record<Site, ExportLayout> = {
  Letterboxd: {
    parseWork: (getCell) => ({ medium: 'film', titles: [getCell('name')], year: Number(getCell('year')) }),
    parseFeedback: (getCell, file) =>
      classifyRating(getCell('rating'), 3) ?? (/(^|\/)films\.csv$/i.test(file) ? 'liked' : 'unrated'),
  },
  IMDb: {
    key: 'imdb',
    parseWork: (getCell) => ({
      // Catalogs of films list miniseries too.
      medium: /^(?!.*mini).*(s[eé]rie|[eé]pisod|folge|game|podcast)/i.test(getCell('titletype'))
        ? 'series'
        : 'film',
      id: getCell('const'),
      titles: [getCell('title'), getCell('originaltitle')],
      year: Number(getCell('year')),
    }),
    parseFeedback: (getCell) => classifyRating(getCell('yourrating'), 6),
  },
  Goodreads: {
    key: 'goodreads',
    parseWork: (getCell) => ({
      medium: 'book',
      id: getCell('bookid'),
      titles: [getCell('title')],
      author: getCell('author'),
    }),
    parseFeedback: (getCell) =>
      classifyRating(getCell('myrating'), 3) ??
      (/^(read|currently-reading)$/.test(getCell('exclusiveshelf')) ? 'unrated' : undefined),
  },
};

/** An item keeps its first feedback, so `frames` come with the most reliable first. */
async function matchRows(
  job: Job,
  readResult: ReadResult,
  frames: Frame[],
  site: Site,
): Promise<MatchedExport> {
  const layout = LAYOUTS[site];
  const matcher = await ItemMatcher.create(job, readResult, layout.key);
  const feedbackByItem = new Map<number, Feedback>();
  const unmatched = new Set<string>();
  for (const frame of frames) {
    const names = frame.names.map(normalizeName);
    await scanTable(job, 'Matching titles', frame.table, {
      addRow(cells, line) {
        if (line < frame.firstLine || isBlank(cells)) return;
        const getCell: GetCell = (name) => cells[names.indexOf(name)]?.trim() ?? '';
        const feedback = layout.parseFeedback(getCell, frame.table.name);
        if (!feedback) return;
        const work = layout.parseWork(getCell);
        const item = matcher.find(work);
        if (item === undefined)
          unmatched.add((work.titles[0] || work.id) + (work.year ? ` (${work.year})` : ''));
        else if ((feedbackByItem.get(item) ?? 'unrated') === 'unrated') feedbackByItem.set(item, feedback);
      },
      rejectRow: (line, reason) => unmatched.add(`Line ${line}, which has ${reason}`),
    });
  }
  const history = [...feedbackByItem].map(([item, feedback]) => ({
    ...describeItem(readResult.dataset, item),
    liked: feedback === 'liked',
    ...(feedback === 'unrated' && { unrated: true }),
  }));
  return { site, history, unmatched: [...unmatched] };
}

/** One user's export as a history of the loaded items. */
export function matchExport(job: Job, readResult: ReadResult, sources: ByteSource[]): Promise<MatchedExport> {
  return openTables(job, sources, {}, (tables) => {
    const getPriority = (name: string): number =>
      LETTERBOXD_FILES.findIndex((file) => name.toLowerCase().endsWith(file));
    const frames = tables
      .filter(({ name }) => !IGNORED_FILES.test(name))
      .sort((a, b) => (getPriority(a.name) + 1 || Infinity) - (getPriority(b.name) + 1 || Infinity) || 0)
      .map((table) => findFrame(table));
    const site = frames.map(({ names }) => detectExportSite(names)).find(Boolean);
    if (site)
      return matchRows(
        job,
        readResult,
        frames.filter(({ names }) => detectExportSite(names) === site),
        site,
      );
    throw new CovarecError(
      'NOT_RATINGS',
      `${quoteText(sources[0].name)} is not an export of ratings from Letterboxd, IMDb or Goodreads. Give the file as that site made it.`,
    );
  });
}
