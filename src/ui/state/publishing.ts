import { type Item, loadModel, type ModelInfo, type Note } from '../../index.ts';
import { DerivedTask } from './derived-task.ts';
import { without } from './items.ts';
import type { Session } from './session.ts';
import type { Shop } from './shop.ts';
import type { Call } from './task.ts';
import type { Trained } from './trainer.ts';

export interface Published {
  bytes: Uint8Array<ArrayBuffer>;
  /** Of the bytes, for the preview. */
  url: string;
  /** As the file itself tells it. */
  info: ModelInfo;
  notes: Note[];
  attributes: string[];
  /** Items that the file holds, to show it with. */
  examples: Item[];
}

interface Request {
  trained: Trained;
  /** The names, as JSON. */
  attributes: string;
  maxBytes: number | undefined;
}

/** The model as a file that may be published, and a pretended visit to a site that uses it. */
export class Publishing {
  maxBytes?: number;
  readonly file: DerivedTask<Request, Published>;
  /** What the pretended visitor has done since the file was made. */
  private visit?: { to: Published; viewed: Item[]; cart: Item[] };

  constructor(
    private readonly session: Session,
    shop: Shop,
  ) {
    this.file = new DerivedTask(session.host, {
      inputs: () => {
        const trained = shop.model.trainer.fresh;
        if (!trained || !session.profile.value) return undefined;
        return { trained, attributes: JSON.stringify(shop.rules.attributes), maxBytes: this.maxBytes };
      },
      when: () => session.settings.view === 'site',
      guard: { name: 'publishing', signature: ({ trained }) => [trained.data.source.id, trained.options] },
      release: async ({ url }) => URL.revokeObjectURL(url),
      run: publish,
    });
  }

  /** Oldest first, so the last is the product on show. */
  get viewed(): Item[] {
    return this.current?.viewed ?? [];
  }

  get cart(): Item[] {
    return this.current?.cart ?? [];
  }

  private get current(): Publishing['visit'] {
    const to = this.file.value;
    if (to !== this.visit?.to) this.visit = to && { to, viewed: to.examples, cart: to.examples };
    return this.visit;
  }

  limit(maxBytes: number | undefined): void {
    this.maxBytes = maxBytes;
    this.session.host.changed();
  }

  view(item: Item): void {
    this.update({ viewed: [...without(this.viewed, [item]), item] });
  }

  setInCart(item: Item, inCart: boolean): void {
    this.update({ cart: [...without(this.cart, [item]), ...(inCart ? [item] : [])] });
  }

  private update(changes: { viewed?: Item[]; cart?: Item[] }): void {
    this.visit = this.current && { ...this.current, ...changes };
    this.session.host.changed();
  }
}

async function publish({ trained, maxBytes, ...request }: Request, call: Call): Promise<Published> {
  const attributes: string[] = JSON.parse(request.attributes);
  const notes: Note[] = [];
  const onCodedNotes = (codedNotes: Note[]): void => void notes.push(...codedNotes);
  const bytes = (await trained.model.save({
    attributes,
    maxBytes,
    onCodedNotes,
    ...call,
  })) as Uint8Array<ArrayBuffer>;
  const blob = new Blob([bytes]);
  const model = await loadModel(blob, call);
  try {
    const examples = await model.trending({ count: 1 });
    return { bytes, url: URL.createObjectURL(blob), info: model.info, notes, attributes, examples };
  } finally {
    await model.dispose();
  }
}
