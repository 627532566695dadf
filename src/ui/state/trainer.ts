import { type Model, train, type TrainOptions } from '../../index.ts';
import { DerivedTask, type DerivedConfig } from './derived-task.ts';
import type { Host } from './host.ts';
import type { Loaded } from './reading.ts';
import type { Settings } from './settings.ts';

export interface Training {
  data: Loaded;
  options: TrainOptions;
}

export interface Trained extends Training {
  model: Model;
  seconds: number;
}

export type Trainer = DerivedTask<Training, Trained>;

/** A model that follows the data and its options. The last one keeps answering until the next is ready. */
export function trainer(
  host: Host,
  settings: Settings,
  name: string,
  config: Pick<DerivedConfig<Training, Trained>, 'inputs' | 'when' | 'debounced'>,
): Trainer {
  const task = new DerivedTask<Training, Trained>(host, {
    ...config,
    keepWhile: ['data'],
    guard: { name, signature: ({ data, options }) => [data.source.id, options] },
    release: ({ model }) => model.dispose(),
    async run({ data, options }, call) {
      const start = performance.now();
      const model = await train(data.ratings, { ...options, ...call });
      return { data, options, model, seconds: (performance.now() - start) / 1000 };
    },
  });
  // Choosing a method asks for a model, even if it is the one that was stopped.
  host.onChange(
    () => settings.choices,
    () => settings.choices > 0 && task.paused && task.resume(),
  );
  return task;
}
