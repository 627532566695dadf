import { html, nothing, type TemplateResult } from 'lit';
import { customElement, property } from 'lit/decorators.js';
import { repeat } from 'lit/directives/repeat.js';
import { counted } from '../format.ts';
import { fileButton } from '../parts/fields.ts';
import { icon } from '../parts/icons.ts';
import { type DataSet, fromUrls } from '../state/kept/data-set.ts';
import { PUBLIC_DATA, SAMPLES } from '../state/sources.ts';
import '../styles/open-dialog.css';
import { parseHttpUrl } from '../../http-url.ts';
import { PageElement } from './page-element.ts';

const day = new Intl.DateTimeFormat('en-US', { dateStyle: 'medium', timeStyle: 'short' });

/**
 * Every way to get data in. It emits `files` with chosen files, `open`, `fetch` and `remove` with a data set, and
 * `close`.
 */
@customElement('open-dialog')
export class OpenDialog extends PageElement {
  /** The user's own data sets. */
  @property({ attribute: false }) sets: DataSet[] = [];

  override firstUpdated(): void {
    this.querySelector('dialog')!.showModal();
  }

  override render(): TemplateResult {
    const offered = [...SAMPLES, ...PUBLIC_DATA].filter(({ id }) => !this.sets.some((set) => set.id === id));
    return html`<dialog aria-labelledby="open-title" closedby="any" @close=${() => this.emit('close', null)}>
      <div class="card-head">
        <h2 id="open-title">Open data</h2>
        <button class="icon" aria-label="Close" @click=${this.close}>${icon('close')}</button>
      </div>
      <div class="drop-box">
        <pre aria-label="An example of a ratings file" role="img">
user,item,rating
ana,Alien,5
ben,Amélie,4</pre>
        <div>
          <p>One row for each rating, purchase or play, and a file of titles if you have one.</p>
          <p class="hint">
            A shop's export, CSV, Excel, JSON, Parquet or a zip as downloaded. Nothing is uploaded.
          </p>
          ${fileButton('Choose files', (files) => this.finish('files', files), 'primary')}
        </div>
      </div>
      ${
        this.sets.length > 0
          ? html`<h3>Or open again</h3>
              <ul class="entries own" aria-label="Your data sets">
                ${repeat(
                  this.sets,
                  ({ id }) => id,
                  (set) => this.own(set),
                )}
              </ul>`
          : nothing
      }
      <h3>Or try other data</h3>
      <ul class="entries">
        ${offered.map((set) => html`<li>${this.entry(set, set.credit)}</li>`)}
      </ul>
      <form @submit=${this.submit}>
        <label class="field">
          <span>Or fetch a file from a web address</span>
          <input
            name="address"
            type="url"
            required
            autocomplete="off"
            pattern="https?://.+"
            placeholder="https://example.com/ratings.csv"
          />
        </label>
        <button>Fetch</button>
      </form>
    </dialog>`;
  }

  private own(set: DataSet): TemplateResult {
    const facts = [
      set.picks.length > 0 && counted(set.picks.length, 'pick'),
      set.opened && `opened ${day.format(set.opened)}`,
    ];
    const remove = (): unknown =>
      confirm(`Remove ${set.name} from this browser, with its picks and results?`) &&
      this.emit('remove', set);
    return html`<li>
      ${this.entry(set, facts.filter(Boolean).join(' · '))}
      <button class="quiet" aria-label="Remove ${set.name}" @click=${remove}>Remove</button>
    </li>`;
  }

  private entry(set: DataSet, hint?: string): TemplateResult {
    return html`<button class="entry" @click=${() => this.finish('open', set)}>
      <strong><bdi>${set.name}</bdi></strong
      ><span>${set.about}</span><span class="hint">${hint}</span>
    </button>`;
  }

  private submit(event: SubmitEvent): void {
    event.preventDefault();
    const url = parseHttpUrl(new FormData(event.target as HTMLFormElement).get('address') as string);
    if (url) this.finish('fetch', fromUrls([url.href]));
  }

  private close(): void {
    this.querySelector('dialog')!.close();
  }

  private finish(type: string, detail: unknown): void {
    this.close();
    this.emit(type, detail);
  }
}
