import type { TemplateResult } from 'lit';
import { view as lists } from './lists.ts';
import type { View } from './view.ts';
import { DerivedTask } from '../state/derived-task.ts';
import type { Session } from '../state/session.ts';
import type { ViewName } from '../state/settings.ts';

const LOADERS: Record<Exclude<ViewName, 'lists'>, () => Promise<{ view: View }>> = {
  me: () => import('./me.ts'),
  next: () => import('./next.ts'),
  compare: () => import('./compare.ts'),
  data: () => import('./data.ts'),
  downloads: () => import('./downloads.ts'),
  site: () => import('./site.ts'),
};

/** Fetches each view when it is first asked for. A view then keeps its state while others are on show. */
export class Views {
  private readonly renderers = new Map<ViewName, () => TemplateResult>();
  readonly loading: DerivedTask<{ name: keyof typeof LOADERS }, void>;

  constructor(private readonly session: Session) {
    this.renderers.set('lists', lists(session));
    this.loading = new DerivedTask(session.host, {
      inputs: () => {
        const name = session.settings.view;
        return name === 'lists' || this.renderers.has(name) ? undefined : { name };
      },
      run: async ({ name }) => {
        const { view } = await LOADERS[name]();
        if (!this.renderers.has(name)) this.renderers.set(name, view(session));
      },
    });
  }

  draw(): TemplateResult | undefined {
    return this.renderers.get(this.session.settings.view)?.();
  }
}
