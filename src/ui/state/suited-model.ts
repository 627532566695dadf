import type { MethodName } from '../../index.ts';
import type { Session } from './session.ts';
import { trainer, type Trainer } from './trainer.ts';

/** The model of a view that the opening method does not suit: one of its own, until the user chooses a method. */
export class SuitedModel {
  private readonly own: Trainer;

  constructor(
    private readonly session: Session,
    readonly suited: MethodName,
    visible: () => boolean,
  ) {
    const { host, settings, data } = session;
    const options = { method: suited };
    this.own = trainer(host, settings, suited, {
      inputs: () => (data.loaded && this.isOwn ? { data: data.loaded, options } : undefined),
      when: visible,
    });
  }

  get isOwn(): boolean {
    return this.session.settings.usesOpeningMethod;
  }

  get trainer(): Trainer {
    return this.isOwn ? this.own : this.session.trainer;
  }

  get methodName(): string {
    return this.isOwn ? this.suited : this.session.settings.methodName;
  }
}
