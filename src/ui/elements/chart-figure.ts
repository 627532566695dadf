import { html, nothing, type TemplateResult } from 'lit';
import { customElement, property, state } from 'lit/decorators.js';
import { styleMap } from 'lit/directives/style-map.js';
import { type Chart, tableOf } from '../charts/chart.ts';
import { icon } from '../parts/icons.ts';
import { saveFile } from '../save-file.ts';
import '../styles/chart.css';
import '../styles/tables.css';
import { PageElement } from './page-element.ts';

let figures = 0;

/** A chart with its legend, its table and its download. The plotting library arrives after the page has. */
@customElement('chart-figure')
export class ChartFigure extends PageElement {
  @property({ attribute: false }) chart!: Chart;
  /** What the chart is of, for its saved file: the data, and the method or the ratings that were hidden. */
  @property({ attribute: false }) source = '';
  @state() private plotter?: typeof import('../charts/draw.ts');
  @state() private width = 0;
  @state() private showsTable = false;
  private readonly titleId = `figure-${++figures}`;
  private readonly sizes = new ResizeObserver(
    ([{ contentRect }]) => (this.width = Math.floor(contentRect.width)),
  );

  override connectedCallback(): void {
    super.connectedCallback();
    this.sizes.observe(this);
    import('../charts/draw.ts').then(
      (plotter) => (this.plotter = plotter),
      () => (this.showsTable = true),
    );
  }

  override disconnectedCallback(): void {
    super.disconnectedCallback();
    this.sizes.disconnect();
  }

  override render(): TemplateResult {
    const { title, about, series } = this.chart;
    const drawable = this.width > 0 && series.some(({ points }) => points.length > 0);
    return html`<figure aria-labelledby=${this.titleId}>
      <figcaption>
        <h3 id=${this.titleId}>${title}</h3>
        ${this.tools(drawable)}
        <p class="hint">${about}</p>
      </figcaption>
      <div class="plot">${drawable ? this.plotter?.draw(this.chart, this.width) : nothing}</div>
      ${series.length > 1 ? this.legend() : nothing} ${this.showsTable ? this.table() : nothing}
    </figure>`;
  }

  private tools(drawable: boolean): TemplateResult {
    return html`<span class="figure-tools">
      <button
        class="quiet"
        aria-expanded=${this.showsTable}
        @click=${() => (this.showsTable = !this.showsTable)}
      >
        Table
      </button>
      <button
        class="quiet"
        aria-label="Download as SVG"
        ?disabled=${!drawable || !this.plotter}
        @click=${this.save}
      >
        ${icon('download')} SVG
      </button>
    </span>`;
  }

  private legend(): TemplateResult {
    return html`<ul class="legend">
      ${this.chart.series.map(
        ({ name, color, dashed }) =>
          html`<li>
            <i style=${styleMap({ borderTop: `3px ${dashed ? 'dotted' : 'solid'} ${color}` })}></i>${name}
          </li>`,
      )}
    </ul>`;
  }

  private table(): TemplateResult {
    const { head, rows } = tableOf(this.chart);
    return html`<div class="scroller short" tabindex="0" role="group" aria-label="The chart's numbers">
      <table class="numbers">
        <thead>
          <tr>
            ${head.map((name) => html`<th scope="col">${name}</th>`)}
          </tr>
        </thead>
        <tbody>
          ${rows.map(
            ([first, ...rest]) =>
              html`<tr>
                <th scope="row">${first}</th>
                ${rest.map((cell) => html`<td>${cell}</td>`)}
              </tr>`,
          )}
        </tbody>
      </table>
    </div>`;
  }

  private save(): void {
    const name = this.chart.title.toLowerCase().replaceAll(' ', '-');
    saveFile(`${name}.svg`, 'image/svg+xml', [this.plotter!.drawToSave(this.chart, this.source)]);
  }
}
