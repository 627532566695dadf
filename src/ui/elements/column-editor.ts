import { html, nothing, type PropertyValues, type TemplateResult } from 'lit';
import { customElement, property, state } from 'lit/decorators.js';
import { live } from 'lit/directives/live.js';
import type { ColumnRole, FileReport, Kind, Layout, ReadOptions } from '../../index.ts';
import { COLUMN_ROLES } from '../../roles.ts';
import { inWords } from '../format.ts';
import { select } from '../parts/fields.ts';
import { CONTROLS, HEADER_LABELS, KIND_LABELS, LAYOUT_LABELS } from '../reader-notes.ts';
import '../styles/column-editor.css';
import '../styles/tables.css';
import { PageElement, valueOf } from './page-element.ts';

const ROWS_SHOWN = 6;
const DETECT: [string, string] = ['', 'Detect'];
const DELIMITERS: [string, string][] = [
  DETECT,
  [',', 'Comma'],
  [';', 'Semicolon'],
  ['\t', 'Tab'],
  ['|', 'Pipe'],
  [' ', 'Spaces'],
  ['::', '::'],
];
const ENCODINGS: [string, string][] = [
  DETECT,
  ['utf-8', 'Unicode (UTF-8)'],
  ['windows-1252', 'Western (Windows-1252)'],
  ['macintosh', 'Western (Mac)'],
  ['windows-1250', 'Central European (Windows-1250)'],
  ['iso-8859-2', 'Central European (ISO 8859-2)'],
  ['windows-1257', 'Baltic (Windows-1257)'],
  ['windows-1251', 'Cyrillic (Windows-1251)'],
  ['koi8-r', 'Cyrillic (KOI8-R)'],
  ['windows-1253', 'Greek (Windows-1253)'],
  ['windows-1254', 'Turkish (Windows-1254)'],
  ['windows-1255', 'Hebrew (Windows-1255)'],
  ['windows-1256', 'Arabic (Windows-1256)'],
  ['windows-874', 'Thai (Windows-874)'],
  ['windows-1258', 'Vietnamese (Windows-1258)'],
  ['gb18030', 'Chinese, simplified (GBK)'],
  ['big5', 'Chinese, traditional (Big5)'],
  ['shift_jis', 'Japanese (Shift JIS)'],
  ['euc-jp', 'Japanese (EUC-JP)'],
  ['euc-kr', 'Korean (EUC-KR)'],
];
const KINDS: [string, string][] = [DETECT, ...Object.entries(KIND_LABELS)];

const splitList = (text: string): string[] => text.split(/\s*,\s*/).filter(Boolean);

/** A file's first rows, with what each column was taken for. It emits `read` with the options that the user changed. */
@customElement('column-editor')
export class ColumnEditor extends PageElement {
  @property({ attribute: false }) report!: FileReport;
  @property({ attribute: false }) options: ReadOptions = {};
  /** The file could not be read yet, so what is shown is a guess to confirm. */
  @property({ type: Boolean }) asking = false;
  @state() private changes: ReadOptions = {};

  override willUpdate(changed: PropertyValues): void {
    if (changed.has('report') || changed.has('options')) this.changes = {};
  }

  private get draft(): ReadOptions {
    return { ...this.options, ...this.changes };
  }

  /** Each role's position, counted from 1. */
  private get columns(): Required<ReadOptions>['columns'] {
    const position = (role: ColumnRole): number | null =>
      this.report.columns.findIndex((column) => column.role === role) + 1 || null;
    return this.draft.columns ?? Object.fromEntries(COLUMN_ROLES.map((role) => [role, position(role)]));
  }

  private get layout(): Layout {
    return this.draft.layout ?? this.report.layout;
  }

  private get incomplete(): boolean {
    const { user, order, item } = this.columns;
    return this.layout === 'rows' && !((user || order) && item);
  }

  override render(): TemplateResult {
    const { name, columns, preview } = this.report;
    const { incomplete } = this;
    // Another separator or encoding may be what it takes to see the columns at all.
    const blocked = incomplete && Object.keys(this.changes).every((option) => option === 'columns');
    // A grid whose rows have no labels has nothing to take for items.
    const swappable =
      !this.asking &&
      !incomplete &&
      (this.layout === 'rows'
        ? this.columns.user
        : this.layout === 'grid' && (this.columns.user || this.columns.item));
    const untouched = Object.keys(this.changes).length === 0 && !this.asking;
    return html`<div class="scroller" tabindex="0" role="group" aria-label="First rows of ${name}">
        <table class="preview">
          <thead>
            <tr>
              ${columns.map((column, index) => this.heading(column, index + 1))}
            </tr>
          </thead>
          <tbody>
            ${preview.slice(0, ROWS_SHOWN).map(
              (row) =>
                html`<tr>
                  ${columns.map((_, index) => html`<td><bdi>${row[index]}</bdi></td>`)}
                </tr>`,
            )}
          </tbody>
        </table>
      </div>
      <details ?open=${this.asking}>
        <summary>More ways to read it</summary>
        <div class="fields">${this.moreWays()}</div>
      </details>
      <div class="actions">
        <button class="primary" ?disabled=${blocked || untouched} @click=${this.read}>
          Read it this way
        </button>
        ${swappable ? html`<button @click=${this.swap}>Swap users and items</button>` : nothing}
        ${incomplete ? html`<span class="hint">Choose a user column and an item column.</span>` : nothing}
      </div>`;
  }

  private heading({ name, role }: FileReport['columns'][number], position: number): TemplateResult {
    const taken = COLUMN_ROLES.find((one) => this.columns[one] === position);
    const otherwise = role && !COLUMN_ROLES.includes(role as ColumnRole) ? inWords(role) : 'Not used';
    return html`<th scope="col">
      <bdi>${name || `Column ${position}`}</bdi>
      ${
        this.layout !== 'rows'
          ? nothing
          : html`<select
              class=${taken ? 'taken' : ''}
              aria-label="Use of column ${position}"
              @change=${(event: Event) => this.assign(valueOf(event), position)}
            >
              <option value="" .selected=${live(!taken)}>${otherwise}</option>
              ${COLUMN_ROLES.map((one) => html`<option value=${one} .selected=${live(one === taken)}>${one === 'rating' ? 'Rating or count' : inWords(one)}</option>`)}
            </select>`
      }
    </th>`;
  }

  private moreWays(): TemplateResult[] {
    const { draft, report } = this;
    const { unrated, eventWeights = {} } = this.options;
    const typed = (label: string, value: string, change: (text: string) => void): TemplateResult =>
      html`<label class="field"
        ><span>${label}</span
        ><input .defaultValue=${value} @input=${(event: Event) => change(valueOf(event).trim())}
      /></label>`;
    return [
      select(CONTROLS.layout, Object.entries(LAYOUT_LABELS), this.layout, (layout) =>
        this.change({ layout: layout as Layout, columns: undefined }),
      ),
      select(
        CONTROLS.header,
        Object.entries(HEADER_LABELS),
        String(draft.header ?? report.header),
        (header) => this.change({ header: header === 'true' }),
      ),
      select(CONTROLS.delimiter, DELIMITERS, draft.delimiter ?? '', (delimiter) =>
        this.change({ delimiter: delimiter || undefined }),
      ),
      select(CONTROLS.encoding, ENCODINGS, draft.encoding ?? '', (encoding) =>
        this.change({ encoding: encoding || undefined }),
      ),
      select(CONTROLS.kind, KINDS, draft.kind ?? '', (kind) =>
        this.change({ kind: (kind as Kind) || undefined }),
      ),
      typed(CONTROLS.missing, String(this.options.missing ?? ''), (text) =>
        this.change({ missing: text || undefined }),
      ),
      typed(CONTROLS.unrated, unrated === false ? 'none' : String(unrated ?? ''), (text) =>
        this.change({ unrated: text === 'none' ? false : text ? Number(text) : undefined }),
      ),
      typed(
        CONTROLS.eventWeights,
        Object.entries(eventWeights)
          .map((pair) => pair.join('='))
          .join(', '),
        (text) => {
          const pairs = splitList(text).map((pair) => pair.split('='));
          this.change({
            eventWeights: Object.fromEntries(pairs.map(([type, weight]) => [type, Number(weight)])),
          });
        },
      ),
    ];
  }

  private assign(role: string, position: number): void {
    const freed = COLUMN_ROLES.filter((one) => this.columns[one] === position).map((one) => [one, null]);
    this.change({
      columns: { ...this.columns, ...Object.fromEntries(freed), ...(role && { [role]: position }) },
    });
  }

  private swap(): void {
    const { user, item } = this.columns;
    this.change({
      layout: this.layout,
      columns: { ...this.columns, user: item, item: user },
    });
    this.read();
  }

  private change(options: ReadOptions): void {
    this.changes = { ...this.changes, ...options };
  }

  private read(): void {
    this.emit(
      'read',
      this.asking && this.layout === 'rows' && !this.incomplete
        ? { ...this.changes, columns: this.columns }
        : this.changes,
    );
  }
}
