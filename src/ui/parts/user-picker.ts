import { html, type TemplateResult } from 'lit';
import '../elements/user-picker.ts';
import type { Users, UserSummary } from '../state/users.ts';

export function userPicker(users: Users): TemplateResult {
  return html`<user-picker
    .user=${users.current?.user ?? ''}
    .found=${users.matches.value}
    @search=${({ detail }: CustomEvent<string>) => users.search(detail)}
    @choose=${({ detail }: CustomEvent<UserSummary>) => users.choose(detail)}
    @next=${() => users.next()}
  ></user-picker>`;
}
