import type { Item, Kind } from '../../index.ts';
import type { Data } from './data.ts';
import { DerivedTask } from './derived-task.ts';
import type { Host } from './host.ts';
import type { Loaded } from './reading.ts';

/** A search among the loaded items. With no text it finds the most rated, if `browses`, and else nothing. */
export class ItemSearch {
  text = '';
  readonly found: DerivedTask<{ data: Loaded; text: string }, (Item & { ratings: number })[]>;

  constructor(
    private readonly host: Host,
    private readonly data: Data,
    visible: () => boolean,
    browses = false,
  ) {
    host.onChange(
      () => data.loaded?.source.id,
      () => (this.text = ''),
    );
    this.found = new DerivedTask(host, {
      inputs: () =>
        data.loaded && (browses || this.text) ? { data: data.loaded, text: this.text } : undefined,
      keepWhile: ['data'],
      when: visible,
      run: ({ data, text }, { signal }) => data.ratings.findItems(text, { count: 8, signal }),
    });
  }

  get kind(): Kind {
    return this.data.loaded?.ratings.summary.kind ?? 'ratings';
  }

  search(text: string): void {
    this.text = text;
    this.host.changed();
  }
}
