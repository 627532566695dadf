import { Task } from '@lit/task';
import type { ReactiveControllerHost } from 'lit';

export interface Notice {
  tone: 'error' | 'info';
  title: string;
  text: string;
  links?: URL[];
  action?: { label: string; run: () => void };
}

type Topic = 'data' | 'store' | 'engine';

/** What the page's controllers share: the element that renders them, its notices, and the work under way. */
export class Host {
  readonly notices = new Map<Topic, Notice>();
  readonly working = new Set<object>();

  constructor(
    readonly element: ReactiveControllerHost,
    readonly engineLost: () => void,
  ) {}

  changed(): void {
    this.element.requestUpdate();
  }

  /** Calls back before the first render, and before any render at which `read` gives another value. */
  onChange(read: () => unknown, callback: () => void): void {
    new Task(this.element, callback, () => [read()]);
  }

  /** Shows a topic's notice in place of its last one, or takes it down. */
  notify(topic: Topic, notice?: Notice): void {
    if (notice) this.notices.set(topic, notice);
    else this.notices.delete(topic);
    this.changed();
  }
}
