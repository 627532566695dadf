import { html, nothing, type TemplateResult } from 'lit';
import type { PageTask } from '../state/task.ts';

/** Text with a button that copies it. `job` holds what was copied last. */
export function copyable(job: PageTask<string>, label: string, text: string): TemplateResult {
  const copy = async (): Promise<string> => navigator.clipboard.writeText(text).then(() => text);
  return html`<pre>${text}</pre>
    <div class="actions">
      <button @click=${() => job.start(copy)}>${label}</button>
      <span class="hint" role="status"
        >${job.error ? 'Copying was refused: select the text instead.' : job.value === text ? 'Copied.' : nothing}</span
      >
    </div>`;
}
