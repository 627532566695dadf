import { html, nothing, type TemplateResult } from 'lit';
import { counted, duration } from '../format.ts';
import logo from '../logo.svg';
import { sizeOf } from '../state/reading.ts';
import type { Session } from '../state/session.ts';
import { type Settings, type ViewName, viewParams, VIEWS } from '../state/settings.ts';
import { icon } from './icons.ts';

const VIEW_LABELS: Record<ViewName, string> = {
  lists: 'Recommendations',
  me: 'Recommend for me',
  next: "What's next",
  compare: 'Compare',
  data: 'Data and model',
  downloads: 'Downloads',
  site: 'Put it on your site',
};

export function masthead(session: Session, open: () => void): TemplateResult {
  return html`<header>
    <div class="brand">
      <img src=${logo} alt="" width="40" height="40" />
      <h1>covarec</h1>
      <p>Drop a file of ratings or orders anywhere on this page, and get recommendations at once.</p>
    </div>
    <button class="primary" @click=${open}>${icon('upload')} Open your data</button>
    <div class="loaded" role="group" aria-label="What is loaded">${loaded(session)}</div>
    ${navigation(session.settings)}
  </header>`;
}

function loaded({ data, trainer, list, settings }: Session): TemplateResult {
  if (!data.loaded)
    return html`<p>
      ${data.reading.busy ? html`Opening <bdi>${data.attempt}</bdi>… ${data.reading.progress?.stage}` : data.attempt ? 'Nothing is loaded.' : 'Starting…'}
    </p>`;
  const { source, ratings, seconds } = data.loaded;
  const { skipped, duplicates } = ratings.summary;
  const guessed = ratings.files.some(({ use, header }) => use === 'ratings' && !header);
  const remarks = [
    guessed && 'Columns guessed',
    skipped && `${counted(skipped, 'row')} skipped`,
    duplicates && `${counted(duplicates, 'repeat')} merged`,
  ];
  const steps = {
    Read: seconds,
    trained: trainer.fresh?.seconds,
    listed: trainer.fresh && list.listing.value?.seconds,
  };
  return html`<p role="status">
      <strong><bdi>${source.name}</bdi></strong>
      ${source.credit ? html`<span class="badge">${source.credit}</span>` : nothing}
      <span>${sizeOf(ratings)}</span>
      ${
        source.credit
          ? nothing
          : html`<button class="link" @click=${() => settings.show('data')}>
              ${remarks.filter(Boolean).join(', ') || 'Check how it was read'}
            </button>`
      }
    </p>
    <p class="hint timings">
      ${Object.entries(steps)
        .flatMap(([step, time]) => (time === undefined ? [] : `${step} in ${duration(time)}`))
        .join(' · ')}
    </p>`;
}

function navigation(settings: Settings): TemplateResult {
  const follow = (view: ViewName) => (event: MouseEvent) => {
    if (event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    settings.show(view);
  };
  return html`<nav aria-label="Views">
    ${VIEWS.map(
      (view) =>
        html`<a
          href=${settings.address.link(viewParams(view))}
          aria-current=${view === settings.view ? 'page' : nothing}
          @click=${follow(view)}
          >${VIEW_LABELS[view]}</a
        >`,
    )}
  </nav>`;
}
