import { html, nothing, type TemplateResult } from 'lit';
import { guard } from 'lit/directives/guard.js';
import type { FileReport, Item, ReadOptions } from '../../index.ts';
import { profileCharts } from '../charts/profile.ts';
import '../elements/chart-figure.ts';
import '../elements/column-editor.ts';
import { decimal, fileSize, inWords, itemName, percent, rowNoun } from '../format.ts';
import { fileButton } from '../parts/fields.ts';
import { removableChip } from '../parts/item.ts';
import { itemSearch } from '../parts/item-search.ts';
import { modelDetails } from '../parts/model-details.ts';
import { notes, type Part } from '../parts/status.ts';
import { trainingStatus } from '../parts/training.ts';
import { CONTROLS, inPageWords, isAboutCharges } from '../reader-notes.ts';
import { leavingOut, withOptions, withoutFiles } from '../state/corrections.ts';
import type { Data } from '../state/data.ts';
import { DerivedTask } from '../state/derived-task.ts';
import { ItemSearch } from '../state/item-search.ts';
import type { DataSet } from '../state/kept/data-set.ts';
import { sampleWith } from '../state/sources.ts';
import type { Trained } from '../state/trainer.ts';
import type { View } from './view.ts';

const USES = { titles: 'Titles', links: 'Links to other sites', ignored: 'Not used' };

export const view: View = ({ host, data, profile, trainer, settings }) => {
  const visible = (): boolean => settings.view === 'data';
  const search = new ItemSearch(host, data, visible);
  const components = new DerivedTask(host, {
    inputs: () => trainer.value,
    when: visible,
    run: ({ model }: Trained) => model.components({ count: 6 }),
  });
  return () =>
    html`${readingCard(data)}
      ${data.current ? html`<div class="pair">${filesCard(data, data.current)} ${leaveOutCard(data, data.current, search)}</div>` : nothing}
      <div class="gallery">
        ${guard([profile.value], () =>
          (profile.value && data.loaded
            ? profileCharts(profile.value, data.loaded.ratings.summary.kind)
            : []
          ).map(
            (chart) =>
              html`<chart-figure
                class="card"
                .chart=${chart}
                .source=${data.loaded?.source.name}
              ></chart-figure>`,
          ),
        )}
      </div>
      ${trainingStatus(trainer, settings)}
      ${modelDetails(settings, trainer.value?.model.info, components.value)}`;
};

function readingCard(data: Data): Part {
  if (!data.loaded) return nothing;
  const { source, ratings } = data.loaded;
  const { kind, min, max, users, items, ratings: rows } = ratings.summary;
  const read = ({ detail }: CustomEvent<ReadOptions>): void => void data.correct(withOptions(detail));
  const file = (report: FileReport): TemplateResult =>
    html`<h3>
        <bdi>${report.name}</bdi>
        <span class="badge"
          >${report.use === 'ratings' ? inWords(`${rowNoun(kind)}s`) : USES[report.use]}</span
        >
        ${report.use === 'ratings' ? nothing : columnsUsed(report)}
      </h3>
      ${
        report.use === 'ratings'
          ? html`<column-editor .report=${report} .options=${source.options} @read=${read}></column-editor>`
          : nothing
      }`;
  return html`<section class="card" aria-labelledby="reading-title">
    <h2 id="reading-title">How your data was read</h2>
    <p ?hidden=${rows === 0}>
      ${
        kind === 'events'
          ? 'Each row says that a user had an item, with no rating.'
          : `The numbers were taken as ${kind}, from ${decimal(min)} to ${decimal(max)}.`
      }
      They fill ${percent(rows / (users * items || 1), 2)} of all the pairs of a user and an item.
    </p>
    ${notes(ratings.summary.codedNotes.filter((note) => !isAboutCharges(note)).map(inPageWords))}
    ${ratings.files.map(file)}
  </section>`;
}

function columnsUsed({ columns }: FileReport): Part {
  const used = columns.flatMap(({ name, role }, index) =>
    role ? `${name ? `"${name}"` : `column ${index + 1}`} as the ${role}` : [],
  );
  return used.length > 0 ? html`<span class="hint">Took ${used.join(', ')}.</span>` : nothing;
}

function filesCard(data: Data, { id, files }: DataSet): Part {
  if (sampleWith(id)) return nothing;
  return html`<section class="card" aria-labelledby="files-title">
    <h2 id="files-title">Files</h2>
    <ul class="found" aria-label="Files">
      ${files.map(
        (file) =>
          html`<li class="row">
            <span class="what"><bdi>${file.name}</bdi> <span class="hint">${fileSize(file.size)}</span></span>
            ${files.length > 1 && !file.fetched ? html`<button class="quiet" aria-label="Remove ${file.name}" @click=${() => data.correct(withoutFiles([file]))}>Remove</button>` : nothing}
          </li>`,
      )}
    </ul>
    <div class="actions">
      ${fileButton('Add a titles file', (files) => void data.addTitles(files))}
      <span class="hint"
        >Item ids with their titles; categories, prices and stock too, if you have them.</span
      >
    </div>
  </section>`;
}

function leaveOutCard(data: Data, { options, leftOut }: DataSet, search: ItemSearch): TemplateResult {
  const items = (options.ignoreItems ?? [])
    .map(String)
    .map((id) => leftOut?.find(({ item }) => item === id) ?? { item: id });
  const leaveOut = (item: Item, out: boolean): void => void data.correct(leavingOut([item], out));
  return html`<section class="card" aria-labelledby="leave-title">
    <h2 id="leave-title">${CONTROLS.ignoreItems}</h2>
    <p class="hint">Postage, gift wrap and the like are then neither learned from nor recommended.</p>
    ${itemSearch(
      search,
      'Search for an item to leave out',
      (item) =>
        html`<button aria-label="Leave out ${itemName(item)}" @click=${() => leaveOut(item, true)}>
          Leave out
        </button>`,
    )}
    <ul class="chips" aria-label="Left out" ?hidden=${items.length === 0}>
      ${items.map((item) => html`<li>${removableChip('Take back', item, () => leaveOut(item, false))}</li>`)}
    </ul>
  </section>`;
}
