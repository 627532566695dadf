import {
  checkSplit,
  compare,
  type Comparison,
  type CovarecError,
  type FitReport,
  type Note,
  type Ratings,
  type SplitOptions,
  sweep,
  train,
  type TrainOptions,
} from '../../index.ts';
import { DerivedTask } from './derived-task.ts';
import type { Loaded } from './reading.ts';
import { type Call, hasCode, PageTask } from './task.ts';
import { recipeOf } from './kept/data-set.ts';
import { NdcgPairing } from './ndcg-pairing.ts';
import { BASELINE, type Entry, type Results, type SplitName, SPLITS } from './results.ts';
import { hasExplicitRatings, type Session } from './session.ts';

const RANKS = [2, 5, 10, 20, 30, 50];
const VARIANTS = [
  { label: 'Item-based, PCA', formulation: 'item', reduction: 'pca' },
  { label: 'Item-based, NMF', formulation: 'item', reduction: 'nmf' },
  { label: 'User-based, PCA', formulation: 'user', reduction: 'pca' },
  { label: 'User-based, NMF', formulation: 'user', reduction: 'nmf' },
] as const;

/** The methods side by side on the same hidden ratings. It starts only when asked, and fills in as it goes. */
export class MethodComparison {
  readonly run: PageTask<void>;
  /** The warnings about the chosen split, which need no training. */
  readonly splitCheck: DerivedTask<{ data: Loaded; split: SplitName }, Note[]>;

  constructor(private readonly session: Session) {
    this.run = new PageTask(session.host);
    this.splitCheck = new DerivedTask(session.host, {
      inputs: () =>
        session.data.loaded && session.profile.value && { data: session.data.loaded, split: this.split },
      when: () => session.settings.view === 'compare',
      run: ({ data, split }, call) => checkSplit(data.ratings, { ...SPLITS[split].options, ...call }),
    });
    session.host.onChange(
      () => session.data.loaded,
      () => this.run.clear(),
    );
    session.host.onChange(
      () => session.comparisonRequests,
      () => session.comparisonRequests && this.start(),
    );
  }

  /** The data set's last comparison. It is kept with it, and may be of other settings than today's. */
  get results(): Results | undefined {
    return this.session.data.current?.results;
  }

  /** What has changed since the results were made. */
  get outdatedBy(): string[] {
    const { results, split, candidates, session } = this;
    if (!results || !session.data.loaded || !session.profile.value) return [];
    const settingsOf = (entries: readonly Entry[]): string =>
      JSON.stringify(entries.map(({ options }) => options));
    return Object.entries({
      'the files or how they are read': results.recipe !== recipeOf(session.data.loaded.source),
      'what to hide': results.split !== split,
      "the methods' settings": settingsOf(results.entries) !== settingsOf(candidates),
    }).flatMap(([what, changed]) => (changed ? what : []));
  }

  /** The default comes first: the future, where there is one. */
  get splits(): SplitName[] {
    const { hasTimes, hasOrder } = this.session.profile.value ?? {};
    // People who rate come and go, so a cut in time would test few of them.
    const rates = this.session.data.loaded?.ratings.summary.kind === 'ratings';
    const future: SplitName[] = rates ? ['last', 'time'] : ['time', 'last'];
    return [
      ...future.filter((name) => hasTimes || (hasOrder && name === 'last')),
      'holdout',
      'folds5',
      'folds10',
      'sessions',
    ];
  }

  get split(): SplitName {
    return this.splits.find((name) => name === this.session.settings.address.params.split) ?? this.splits[0];
  }

  /** Every ranking method with its defaults, but the present one with its settings. */
  get candidates(): Entry[] {
    const { catalog, training } = this.session.settings;
    if (!catalog || !training) return [];
    const { hasTimes = false, hasOrder = false, hasTitles = false } = this.session.profile.value ?? {};
    const suits: Record<string, boolean> = { trending: hasTimes, sequence: hasOrder, content: hasTitles };
    // The best-seller lists go first, so that there is a conclusion early; the slowest goes last.
    const place = (name: string): number => ({ [BASELINE]: -2, trending: -1, auto: 1 })[name] ?? 0;
    return catalog.methods
      .filter(
        ({ name, predictsRatings }) =>
          (!predictsRatings && (suits[name] ?? true)) || name === training.method,
      )
      .sort((a, b) => place(a.name) - place(b.name))
      .map(({ name, label, help }) => ({
        method: name,
        label,
        help,
        options: name === training.method ? training : ({ method: name } as TrainOptions),
      }));
  }

  start(): void {
    const { data, settings } = this.session;
    const [loaded, training] = [data.loaded, settings.training];
    if (!loaded || !training) return;
    const blank = {
      recipe: recipeOf(loaded.source),
      split: this.split,
      entries: this.candidates,
      byRank: [],
      errors: [],
    };
    const shared = { ...SPLITS[this.split].options, seed: training.seed, minRating: training.minRating };
    void this.run.start((call) => this.runAll(loaded, blank, shared, call));
  }

  private async runAll(
    data: Loaded,
    results: Results,
    shared: SplitOptions,
    { signal, onProgress }: Call,
  ): Promise<void> {
    const { ratings } = data;
    const record = (change: (results: Results) => Partial<Results>): void => {
      const next = (results = { ...results, ...change(results) });
      if (!signal.aborted) this.session.library.change(data.source.id, () => ({ results: next }));
    };
    record(() => ({}));
    const fail = (text: string): void => record(({ errors }) => ({ errors: [...errors, text] }));
    const pairing = new NdcgPairing();
    const steps: Step[] = results.entries.map((entry, index) => {
      const fill = (outcome: Partial<Entry>): void =>
        record(({ entries }) => ({ entries: entries.with(index, { ...entry, ...outcome }) }));
      return {
        stage: `Testing ${entry.label}`,
        run: async (call) => {
          // `splitCheck` shows the same warnings in the page's terms.
          const warnings: string[] = [];
          const onWarning = ({ message }: Note): void => void warnings.push(message);
          const [result] = await compare(ratings, [entry.options], {
            ...shared,
            perUser: true,
            onWarning,
            ...call,
          });
          const notes = result.notes.filter((note) => !warnings.includes(note));
          fill(pairing.addResult(entry.method, { ...result, notes }));
        },
        fail: (error) => fill({ error }),
      };
    });
    for (const { label: variant, ...options } of VARIANTS) {
      const onResult = (result: Comparison, index: number): void =>
        record(({ byRank }) => ({ byRank: [...byRank, { variant, rank: RANKS[index], result }] }));
      steps.push({
        stage: `Trying ranks: ${variant}`,
        run: (call) => sweep(ratings, 'rank', RANKS, { ...options, ...shared, onResult, ...call }),
        fail,
      });
    }
    if (hasExplicitRatings(data))
      steps.push({
        stage: 'Blending the rating models',
        run: (call) => blendReport(ratings, call).then((blend) => record(() => ({ blend }))),
        fail,
      });
    await runSteps(steps, { signal, onProgress });
  }
}

interface Step {
  stage: string;
  run: (call: Call) => Promise<unknown>;
  fail: (reason: string) => void;
}

async function runSteps(steps: Step[], { signal, onProgress }: Call): Promise<void> {
  for (const [index, { stage, run, fail }] of steps.entries()) {
    const report = ({ fraction }: { fraction: number }): void =>
      onProgress({ stage, fraction: (index + fraction) / steps.length });
    report({ fraction: 0 });
    try {
      await run({ signal, onProgress: report });
    } catch (error) {
      if (signal.aborted || hasCode(error, 'WORKER_LOST')) throw error;
      fail((error as CovarecError).note?.params.finding ?? (error as Error).message);
    }
  }
}

async function blendReport(ratings: Ratings, call: Call): Promise<FitReport> {
  const model = await train(ratings, { method: 'ensemble', ...call });
  await model.dispose();
  return model.info;
}
