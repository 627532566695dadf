import type { ReactiveControllerHost } from 'lit';
import {
  describeOptions,
  engineStatus,
  type EngineStatus,
  type Profile,
  type TrainOptions,
} from '../../index.ts';
import { Address } from './address.ts';
import { Data } from './data.ts';
import { DerivedTask } from './derived-task.ts';
import { Host } from './host.ts';
import { Library } from './kept/library.ts';
import type { Loaded } from './reading.ts';
import { Users } from './users.ts';
import { Picks } from './picks.ts';
import { Settings, STEPS } from './settings.ts';
import { Recommendations } from './recommendations.ts';
import { recover } from './recovery.ts';
import { sampleWith } from './sources.ts';
import { Steering } from './steering.ts';
import { forgetTab } from './tab-storage.ts';
import { type Trained, trainer, type Trainer } from './trainer.ts';
import { Warnings } from './warnings.ts';

const RATING_MODEL: TrainOptions = { method: 'rmf' };

/** The page's state, wired together. Parts update in the order in which they are made, so each comes after its inputs. */
export class Session {
  readonly host: Host;
  readonly settings: Settings;
  readonly library: Library;
  readonly data: Data;
  readonly warnings: Warnings;
  readonly picks: Picks;
  readonly trainer: Trainer;
  readonly users: Users;
  readonly ratingModel: Trainer;
  readonly list: Recommendations;
  readonly steering: Steering;
  readonly profile: DerivedTask<{ data: Loaded }, Profile>;
  readonly engine: DerivedTask<object, EngineStatus>;
  /** Each one makes the Compare view, which may not have loaded yet, start at once. */
  comparisonRequests = 0;

  constructor(element: ReactiveControllerHost) {
    const host = (this.host = new Host(element, () => recover(this.host, this.data)));
    const address = new Address(host);
    const settings = (this.settings = new Settings(address));
    const library = (this.library = new Library(host, () => this.wipe()));
    const data = (this.data = new Data(host, settings, library, (files) => this.importVisitor(files)));
    this.warnings = new Warnings(host, data);
    this.picks = new Picks(host, data);
    host.onChange(
      () => data.loaded,
      () => (settings.catalogOnly = data.loaded !== undefined && isCatalogOnly(data.loaded)),
    );
    this.trainer = trainer(host, settings, 'model', {
      inputs: () => data.loaded && settings.training && { data: data.loaded, options: settings.training },
    });
    this.keepSettings();
    this.users = new Users(host, data, library, this.trainer);
    this.list = new Recommendations(host, {
      trained: () => this.trainer.value,
      query: () => this.users.current?.user,
      ratingModel: () => this.ratingModelFor(this.trainer.value),
      visible: () => true,
      steering: { penalty: () => this.steering.penalty, share: () => settings.step / STEPS },
    });
    const listed = (): boolean =>
      !this.trainer.busy && this.list.listing.value?.trained === this.trainer.value;
    const idle = (): boolean => listed() && !data.reading.busy && !this.steering.popularity.busy;
    this.steering = new Steering(host, settings, this.trainer, { listed, idle });
    this.profile = new DerivedTask(host, {
      inputs: () => data.loaded && { data: data.loaded },
      run: ({ data }) => data.ratings.profile(),
    });
    this.ratingModel = trainer(host, settings, 'stars', {
      inputs: () =>
        data.loaded && hasExplicitRatings(data.loaded)
          ? { data: data.loaded, options: RATING_MODEL }
          : undefined,
      when: () => this.trainer.value !== undefined && idle(),
      debounced: true,
    });
    this.engine = new DerivedTask(host, {
      inputs: (): object => ({
        data: data.loaded,
        model: this.trainer.value,
        ratingModel: this.ratingModel.value,
        cost: this.steering.cost.value,
        view: settings.view,
      }),
      keepWhile: [],
      when: () => [...host.working].every((job) => job === this.engine),
      run: () => engineStatus(),
    });
  }

  async start(): Promise<void> {
    const { host } = this;
    host.working.add(this);
    const described = describeOptions().then(
      (catalog) => (this.settings.catalog = catalog),
      ({ message }: Error) =>
        host.notify('engine', { tone: 'error', title: 'Could not start', text: message }),
    );
    await Promise.all([described.then(() => host.changed()), this.data.restore()]);
    host.working.delete(this);
    host.changed();
  }

  /** The model that predicts ratings for a list: the list's own if it can, and otherwise the page's `rmf`. */
  ratingModelFor(trained: Trained | undefined): Trained | undefined {
    const ratingModel = trained?.model.info.predictsRatings ? trained : this.ratingModel.value;
    return ratingModel?.data === this.data.loaded ? ratingModel : undefined;
  }

  showComparison(): void {
    this.comparisonRequests++;
    this.settings.show('compare');
  }

  async forget(): Promise<void> {
    if (await this.library.forget())
      this.host.notify('data', {
        tone: 'info',
        title: 'Your data is forgotten',
        text: 'This browser no longer holds your files, picks or results.',
      });
  }

  private wipe(): void {
    this.host.notices.clear();
    this.picks.dismiss();
    forgetTab();
    void this.data.reset();
  }

  private async importVisitor(files: File[]): Promise<boolean> {
    const taken = await this.picks.import(files);
    if (taken) this.settings.show('me');
    else this.picks.dismiss();
    return taken;
  }

  /** A data set remembers its settings once they have trained, so that a visit never starts with some that cannot. */
  private keepSettings(): void {
    const { host, library, settings } = this;
    new DerivedTask(host, {
      inputs: () => {
        const id = this.trainer.fresh?.data.source.id;
        return id === undefined || sampleWith(id) ? undefined : { id, text: JSON.stringify(settings.chosen) };
      },
      debounced: true,
      async run({ id, text }) {
        if (text !== JSON.stringify(library.get(id)?.settings))
          library.change(id, () => ({ settings: JSON.parse(text) }));
      },
    });
  }
}

const isCatalogOnly = ({ ratings: { summary } }: Loaded): boolean =>
  summary.ratings + summary.guestOrders === 0;

export function hasExplicitRatings({ ratings: { summary } }: Loaded): boolean {
  return summary.kind === 'ratings' && summary.min < summary.max;
}
