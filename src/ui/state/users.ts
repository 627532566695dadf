import type { RatedItem, Ratings } from '../../index.ts';
import type { Data } from './data.ts';
import { DerivedTask } from './derived-task.ts';
import type { Host } from './host.ts';
import type { Library } from './kept/library.ts';
import type { Loaded } from './reading.ts';
import { PageTask } from './task.ts';
import type { Trainer } from './trainer.ts';

export interface UserSummary {
  user: string;
  ratings: number;
}

/** The opening user is one of so many with a history this long, among the first users. */
const [BROWSED, LONG_HISTORY, CANDIDATES] = [500, 8, 16];
/** The slider should change the opening user's list about here: early, and yet not at its first step. */
const OPENING_SHARE = 0.1;
const HISTORY_PAGE = 200;

/** The selected user, their history, and the search for another. */
export class Users {
  readonly matches: DerivedTask<{ data: Loaded; text: string }, { text: string; users: UserSummary[] }>;
  readonly history: DerivedTask<{ data: Loaded; user: string; count: number }, RatedItem[]>;
  private readonly opening: DerivedTask<{ candidates: UserSummary[]; modeled: boolean }, UserSummary>;
  private readonly stepping: PageTask<void>;
  private chosen?: UserSummary & { among: Loaded };
  private text?: string;
  private historyCount = HISTORY_PAGE;

  constructor(
    private readonly host: Host,
    private readonly data: Data,
    private readonly library: Library,
    trainer: Trainer,
  ) {
    this.stepping = new PageTask(host);
    const candidates = new DerivedTask(host, {
      inputs: () => data.loaded && { data: data.loaded },
      run: ({ data: { ratings } }) => openingCandidates(ratings, data.current?.user),
    });
    this.opening = new DerivedTask(host, {
      inputs: () =>
        candidates.value?.length
          ? { candidates: candidates.value, modeled: trainer.value !== undefined }
          : undefined,
      when: () => trainer.value !== undefined || !trainer.busy,
      async run({ candidates }) {
        const model = trainer.value?.model;
        if (!model || candidates.length < 2) return candidates[0];
        const shares = await Promise.all(candidates.map(({ user }) => model.steeredFrom(user)));
        const gaps = shares.map((share) => Math.abs(share - OPENING_SHARE));
        return candidates[gaps.indexOf(Math.min(...gaps))];
      },
    });
    this.matches = new DerivedTask(host, {
      inputs: () =>
        data.loaded && this.text !== undefined ? { data: data.loaded, text: this.text } : undefined,
      keepWhile: ['data'],
      async run({ data, text }, { signal }) {
        const find = (text: string): Promise<UserSummary[]> =>
          data.ratings.findUsers(text, { count: 8, signal });
        const users = await find(text);
        // The page itself writes the id 414 as "User 414".
        return { text, users: users.length > 0 ? users : await find(text.replace(/^user\s*/i, '')) };
      },
    });
    this.history = new DerivedTask(host, {
      inputs: () =>
        data.loaded &&
        this.current && { data: data.loaded, user: this.current.user, count: this.historyCount },
      keepWhile: ['data', 'user'],
      run: ({ data, user, count }) => data.ratings.history(user, { count }),
    });
  }

  get current(): UserSummary | undefined {
    return this.chosen && this.chosen.among === this.data.loaded ? this.chosen : this.opening.value;
  }

  search(text: string): void {
    this.text = text;
    this.host.changed();
  }

  choose(summary: UserSummary): void {
    const among = this.data.loaded;
    if (!among) return;
    this.chosen = { ...summary, among };
    this.historyCount = HISTORY_PAGE;
    this.library.change(among.source.id, () => ({ user: summary.user }));
  }

  next(): void {
    const [{ loaded }, user] = [this.data, this.current?.user];
    if (!loaded || user === undefined) return;
    void this.stepping.start(async () => {
      const next = await loaded.ratings.nextUser(user);
      if (loaded === this.data.loaded) this.choose(next);
    });
  }

  showMoreHistory(): void {
    this.historyCount *= 4;
    this.host.changed();
  }
}

/** The user who was on show last, or else a few with long histories. */
async function openingCandidates(ratings: Ratings, last?: string): Promise<UserSummary[]> {
  const [found] = last === undefined ? [] : await ratings.findUsers(last, { count: 1 });
  if (found && found.user === last) return [found];
  const users = await ratings.findUsers('', { count: BROWSED });
  const long = users.filter(({ ratings }) => ratings >= LONG_HISTORY);
  return (long.length > 0 ? long : users).slice(0, CANDIDATES);
}
