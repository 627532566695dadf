import { html, type TemplateResult } from 'lit';
import { counted, percent } from '../format.ts';
import { copyable } from '../parts/copyable.ts';
import { icon } from '../parts/icons.ts';
import { failure, progress } from '../parts/status.ts';
import { trainingStatus } from '../parts/training.ts';
import { measureAndSave, saveLists } from '../state/exports.ts';
import { type Call, PageTask } from '../state/task.ts';
import { STEPS } from '../state/settings.ts';
import { shareLink } from '../state/linked.ts';
import type { Trained } from '../state/trainer.ts';
import type { View } from './view.ts';

export const view: View = ({ host, trainer, settings, steering, data }) => {
  const [lists, metrics] = [new PageTask<void>(host), new PageTask<void>(host)];
  const copying = new PageTask<string>(host);
  for (const job of [lists, metrics])
    host.onChange(
      () => trainer.value,
      () => job.clear(),
    );

  const download = (
    job: PageTask<void>,
    label: string,
    save: (trained: Trained, call: Call) => Promise<void>,
  ): TemplateResult =>
    html`<div class="actions">
        <button
          class="primary"
          ?disabled=${!trainer.fresh}
          @click=${() => job.start((call) => save(trainer.fresh!, call))}
        >
          ${icon('download')} ${label}
        </button>
      </div>
      ${progress(job, 'Preparing', () => job.stop())} ${failure(job)}`;

  return () => {
    const penalizedShare = settings.step / STEPS;
    const shared = shareLink(settings.address, data.current);
    return html`${trainingStatus(trainer, settings)}
      <div class="pair">
        <section class="card" aria-labelledby="lists-title">
          <h2 id="lists-title">Everyone's recommendations</h2>
          <p>
            The top 10 for ${counted(data.loaded?.ratings.summary.users ?? 0, 'user')}, ready for a
            spreadsheet or a mailing. Method:
            ${settings.labelOf(settings.methodName)}${penalizedShare > 0 ? `, with ${percent(penalizedShare)} of users steered` : ''}.
          </p>
          ${download(lists, 'Recommendations as CSV', (trained, call) => saveLists(trained, { penalizedShare, penalty: steering.penalty }, call))}
        </section>
        <section class="card" aria-labelledby="metrics-title">
          <h2 id="metrics-title">How accurate they are</h2>
          <p>
            Tests these settings on five folds, unsteered, beside a best-seller list. Each chart has its own
            SVG button.
          </p>
          ${download(metrics, 'Metrics as CSV', measureAndSave)}
        </section>
        <section class="card" aria-labelledby="embed-title">
          <h2 id="embed-title">The model, for your own site</h2>
          <p>One zip holds all that a site needs, with no server and no user's id or history in it.</p>
          <div class="actions">
            <button @click=${() => settings.show('site')}>See it and download it</button>
          </div>
        </section>
        <section class="card" aria-labelledby="share-title">
          <h2 id="share-title">Share these settings</h2>
          <p>
            The link holds the
            settings${shared.hasData ? ', the address that the data came from and your corrections to its reading' : ''},
            and never a rating or a user's id.
          </p>
          ${copyable(copying, 'Copy the link', shared.link)}
        </section>
      </div>`;
  };
};
