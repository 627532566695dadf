import { html, nothing, type TemplateResult } from 'lit';
import { customElement, state } from 'lit/decorators.js';
import './elements/drop-zone.ts';
import { PageElement } from './elements/page-element.ts';
import { counted, fileSize } from './format.ts';
import { icon } from './parts/icons.ts';
import { masthead } from './parts/masthead.ts';
import { columnsPrompt } from './parts/columns-prompt.ts';
import { failure, notice, type Part, progress } from './parts/status.ts';
import { warning } from './parts/warnings.ts';
import { DerivedTask } from './state/derived-task.ts';
import type { DataSet } from './state/kept/data-set.ts';
import { Session } from './state/session.ts';
import { Views } from './views/views.ts';

/** The page's frame: what is loaded, the notices, the view on show, and the ways to open data. */
@customElement('covarec-app')
export class App extends PageElement {
  private readonly session = new Session(this);
  private readonly views = new Views(this.session);
  @state() private choosing = false;
  private readonly dialogCode = new DerivedTask(this.session.host, {
    inputs: () => (this.choosing ? {} : undefined),
    run: () => import('./elements/open-dialog.ts'),
  });

  constructor() {
    super();
    void this.session.start();
  }

  override render(): TemplateResult {
    const { host, data, trainer } = this.session;
    return html`${masthead(this.session, () => (this.choosing = true))}
      <main data-state=${host.working.size > 0 ? 'working' : 'idle'}>
        <div class="activity">
          ${progress(data.reading, `Reading ${data.attempt}`, () => void data.cancel())}
          ${progress(trainer, 'Training', () => trainer.pause())}
        </div>
        ${[...host.notices].map(([topic, one]) => notice(one, () => host.notify(topic)))}
        ${columnsPrompt(data)} ${warning(this.session)} ${failure(this.dialogCode)}
        ${failure(this.views.loading)} ${this.views.draw()}
      </main>
      ${this.footer()} ${this.dialog()}
      <drop-zone @files=${this.dropped} @refusal=${this.refused}></drop-zone>`;
  }

  /** It exists only while it is open, so no address stays behind in it. */
  private dialog(): Part {
    const { data, library } = this.session;
    if (!this.dialogCode.value) return nothing;
    return html`<open-dialog
      .sets=${library.all}
      @files=${this.dropped}
      @open=${({ detail }: CustomEvent<DataSet>) => data.open(detail)}
      @fetch=${({ detail }: CustomEvent<DataSet>) => data.open(detail, true)}
      @remove=${({ detail }: CustomEvent<DataSet>) => library.remove(detail.id)}
      @close=${() => (this.choosing = false)}
    ></open-dialog>`;
  }

  private footer(): TemplateResult {
    const { kept } = this.session.library;
    const status = this.session.engine.value;
    const copies =
      kept.length > 1
        ? html`Copies of
            <button class="link" @click=${() => (this.choosing = true)}>${kept.length} data sets</button> are`
        : html`A copy of <bdi>${kept[0]?.name}</bdi> is`;
    return html`<footer>
      <p>
        ${icon('lock')} Everything runs in this tab, and your data never leaves it.
        ${kept.length > 0 ? html`${copies} kept in this browser for your next visit.` : nothing}
        <button class="link" @click=${() => this.session.forget()}>Forget my data</button>
      </p>
      <p
        class="engine"
        data-used-bytes=${status?.usedBytes ?? nothing}
        data-handles=${status?.handles ?? nothing}
        data-memory-bytes=${status?.memoryBytes ?? nothing}
      >
        ${status ? `${counted(status.threads, 'thread')} · ${fileSize(status.usedBytes)} in use` : nothing}
      </p>
    </footer>`;
  }

  private dropped({ detail: files }: CustomEvent<File[]>): void {
    this.choosing = false;
    scrollTo(0, 0);
    if (files.length > 0) void this.session.data.drop(files);
  }

  private refused({ detail: { message } }: CustomEvent<Error>): void {
    this.session.host.notify('data', { tone: 'error', title: 'Could not open the folder', text: message });
  }
}
