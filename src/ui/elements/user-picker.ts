import { html, nothing, type TemplateResult } from 'lit';
import { customElement, property, state } from 'lit/decorators.js';
import { live } from 'lit/directives/live.js';
import { counted, userName } from '../format.ts';
import { icon } from '../parts/icons.ts';
import type { UserSummary } from '../state/users.ts';
import { PageElement, valueOf } from './page-element.ts';

/** A combobox over any number of users: it emits `search` with what is typed, `choose` with a user, and `next`. */
@customElement('user-picker')
export class UserPicker extends PageElement {
  @property() user = '';
  @property({ attribute: false }) found?: { text: string; users: UserSummary[] };
  /** What is being searched for; undefined while the list is closed. */
  @state() private text?: string;
  @state() private typed = false;
  @state() private active = 0;
  /** Enter came before the matches for the text did. */
  private awaitsMatches = false;

  private get users(): UserSummary[] {
    return this.text === undefined ? [] : (this.found?.users ?? []);
  }

  private get answered(): boolean {
    return this.text !== undefined && this.found?.text === this.text.trim();
  }

  override willUpdate(): void {
    if (this.awaitsMatches && this.answered) this.enter();
  }

  override render(): TemplateResult {
    const open = this.users.length > 0;
    // The button shows whoever is typed, and only with nothing typed goes on to the next user.
    const shows = this.typed && Boolean(this.text);
    return html`<div class="field">
        <label for="user">User</label>
        <span class="search">
          ${icon('search')}
          <input
            id="user"
            role="combobox"
            autocomplete="off"
            spellcheck="false"
            aria-autocomplete="list"
            aria-controls="user-matches"
            aria-expanded=${open}
            aria-activedescendant=${open ? `user-match-${this.active}` : nothing}
            .value=${live(this.typed ? (this.text ?? '') : this.user)}
            @focus=${(event: Event) => (event.target as HTMLInputElement).select()}
            @click=${() => this.text ?? this.search('', false)}
            @input=${(event: Event) => this.search(valueOf(event), true)}
            @keydown=${this.press}
            @blur=${({ relatedTarget }: FocusEvent) => (shows && this.contains(relatedTarget as Node)) || this.close()}
          />
          <ul id="user-matches" class="popup" role="listbox" aria-label="Matches" ?hidden=${!open}>
            ${this.users.map(
              (summary, index) =>
                html`<li
                  id="user-match-${index}"
                  role="option"
                  aria-selected=${index === this.active}
                  @mousedown=${(event: Event) => event.preventDefault()}
                  @click=${() => this.choose(summary)}
                >
                  <bdi>${userName(summary.user)}</bdi>
                  <span class="hint">${counted(summary.ratings, 'item')}</span>
                </li>`,
            )}
          </ul>
          <span aria-live="polite">
            ${this.answered && !open ? html`<p class="popup">No user's id contains “${this.text}”.</p>` : nothing}
          </span>
        </span>
      </div>
      <button
        @blur=${this.close}
        @mousedown=${(event: Event) => shows && event.preventDefault()}
        @click=${() => (shows ? this.enter() : this.emit('next', null))}
      >
        ${shows ? 'Show' : 'Next user'}
      </button>`;
  }

  private search(text: string, typed: boolean): void {
    Object.assign(this, { text, typed, active: 0, awaitsMatches: false });
    this.emit('search', text.trim());
  }

  private press(event: KeyboardEvent): void {
    const move = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    const { length } = this.users;
    if (event.key === 'Escape') this.close();
    else if (event.key === 'Enter') this.enter();
    else if (!move) return;
    else if (this.text === undefined) this.search('', false);
    else if (length > 0) this.active = (this.active + move + length) % length;
    event.preventDefault();
  }

  private enter(): void {
    this.awaitsMatches = !this.answered;
    if (this.answered && this.users[this.active]) this.choose(this.users[this.active]);
  }

  private choose(summary: UserSummary): void {
    this.close();
    this.emit('choose', summary);
  }

  private close(): void {
    Object.assign(this, { text: undefined, typed: false, awaitsMatches: false });
  }
}
