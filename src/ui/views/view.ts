import type { TemplateResult } from 'lit';
import type { Session } from '../state/session.ts';

/** Sets up whatever state the view needs of its own, once, and returns what draws it. */
export type View = (session: Session) => () => TemplateResult;
