import { type PopularityByRank, steeringCost, type SteeringCost } from '../../index.ts';
import type { Loaded } from './reading.ts';
import { DerivedTask } from './derived-task.ts';
import type { Host } from './host.ts';
import type { Settings } from './settings.ts';
import type { Trained, Trainer } from './trainer.ts';

export type Penalty = 'quota' | 'paper';

interface Inputs {
  data: Loaded;
  trained: Trained;
  penalty: Penalty;
}

/** The paper's Fig. 2 and its cost in recall, at every step of nᵤ at once: the slider only looks them up. */
export class Steering {
  readonly popularity: DerivedTask<Inputs, PopularityByRank>;
  readonly cost: DerivedTask<Inputs, SteeringCost>;

  constructor(
    host: Host,
    private readonly settings: Settings,
    private readonly trainer: Trainer,
    when: { listed: () => boolean; idle: () => boolean },
  ) {
    const inputs = (): Inputs | undefined =>
      trainer.value && { data: trainer.value.data, trained: trainer.value, penalty: this.penalty };
    this.popularity = new DerivedTask(host, {
      inputs,
      keepWhile: ['data'],
      when: () => settings.view === 'lists' && when.listed(),
      run: ({ trained, penalty }, call) => trained.model.popularityByRank({ penalty, ...call }),
    });
    this.cost = new DerivedTask(host, {
      inputs,
      when: () => settings.view === 'lists' && when.idle(),
      debounced: true,
      guard: { name: 'cost', signature: ({ data, trained }) => [data.source.id, trained.options] },
      run: ({ data, trained, penalty }, call) =>
        steeringCost(data.ratings, { ...trained.options, penalty, ...call }),
    });
  }

  get allowsPaperPenalty(): boolean {
    const info = this.trainer.value?.model.info;
    return info?.method === 'covariance' && info.options.formulation === 'user';
  }

  /** The penalty in use. */
  get penalty(): Penalty {
    return this.settings.wantsPaperPenalty && this.allowsPaperPenalty ? 'paper' : 'quota';
  }
}
