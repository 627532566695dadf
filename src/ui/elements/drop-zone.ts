import { html, nothing, type TemplateResult } from 'lit';
import { customElement, state } from 'lit/decorators.js';
import { droppedFiles } from '../dropped-files.ts';
import { icon } from '../parts/icons.ts';
import { PageElement } from './page-element.ts';

const carriesFiles = (event: DragEvent): boolean => event.dataTransfer?.types.includes('Files') ?? false;

/** Makes the whole window a target for files, and emits `files` with those that are dropped, or `refusal` with an error. */
@customElement('drop-zone')
export class DropZone extends PageElement {
  /** How many nested elements the pointer has entered and not left. */
  @state() private depth = 0;
  private listening?: AbortController;

  override connectedCallback(): void {
    super.connectedCallback();
    const { signal } = (this.listening = new AbortController());
    const on = (
      type: 'dragenter' | 'dragleave' | 'dragover' | 'drop',
      act?: (transfer: DataTransfer) => void,
    ): void => {
      const listener = (event: DragEvent): void => {
        if (!carriesFiles(event)) return;
        event.preventDefault();
        act?.(event.dataTransfer!);
      };
      addEventListener(type, listener, { signal });
    };
    on('dragenter', () => this.depth++);
    on('dragleave', () => (this.depth = Math.max(0, this.depth - 1)));
    on('dragover');
    on('drop', (transfer) => {
      this.depth = 0;
      droppedFiles(transfer).then(
        (files) => this.emit('files', files),
        (error: Error) => this.emit('refusal', error),
      );
    });
  }

  override disconnectedCallback(): void {
    super.disconnectedCallback();
    this.listening?.abort();
  }

  override render(): TemplateResult | typeof nothing {
    if (this.depth === 0) return nothing;
    return html`<div class="drop-veil">
      <div>${icon('upload')}<strong>Drop to get recommendations</strong>Your files stay on this device.</div>
    </div>`;
  }
}
