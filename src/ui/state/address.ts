import type { Host } from './host.ts';

export type Params = Readonly<Record<string, string | undefined>>;

/** Browsers refuse a page that rewrites its address more than about ten times a second. */
const WRITE_EVERY_MS = 150;

/** The settings as text, kept in step with the address bar so that links and Back work. */
export class Address {
  params = readParams();
  /** The `?data=` addresses. They name what is loaded, so Back leaves them as they are. */
  dataLinks = new URLSearchParams(location.search).getAll('data');
  /** How to read them, as JSON. */
  corrections = new URLSearchParams(location.search).get('read') ?? '';
  private lastEdited?: string;
  private newEntry = false;
  private timer?: ReturnType<typeof setTimeout>;

  constructor(private readonly host: Host) {
    addEventListener('popstate', () => {
      this.params = readParams();
      this.lastEdited = undefined;
      this.newEntry = false;
      this.write();
      host.changed();
    });
  }

  /** Changes some settings as one step of the browser's history; `undefined` restores a default. */
  set(changes: Params): void {
    this.lastEdited = undefined;
    this.newEntry = true;
    this.apply(changes);
  }

  /** Changes a setting that is dragged or typed: one run of such edits is one step. */
  edit(name: string, value: string): void {
    this.newEntry ||= this.lastEdited !== name;
    this.lastEdited = name;
    this.apply({ [name]: value });
  }

  dropDataLinks(): void {
    this.dataLinks = [];
    this.corrections = '';
    this.write();
  }

  link(changes: Params = {}, dataLinks: readonly string[] = this.dataLinks, read = this.corrections): string {
    const query = new URLSearchParams(dataLinks.map((link) => ['data', link]));
    for (const [name, value] of Object.entries({ read, ...this.params, ...changes }))
      if (value) query.set(name, value);
    return Object.assign(new URL(location.href), { search: query.toString(), hash: '' }).href;
  }

  private apply(changes: Params): void {
    this.params = { ...this.params, ...changes };
    this.write();
    this.host.changed();
  }

  private write(): void {
    if (this.timer || this.link() === location.href) return;
    history[this.newEntry ? 'pushState' : 'replaceState'](null, '', this.link());
    this.newEntry = false;
    this.timer = setTimeout(() => {
      this.timer = undefined;
      this.write();
    }, WRITE_EVERY_MS);
  }
}

function readParams(): Params {
  const entries = [...new URLSearchParams(location.search)];
  return Object.fromEntries(entries.filter(([name]) => name !== 'data' && name !== 'read'));
}
