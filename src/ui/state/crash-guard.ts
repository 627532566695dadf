import { recall, remember } from './tab-storage.ts';

/** Shorter runs are not recorded. */
const LONG_MS = 400;

/** Notes in this tab's storage that a long run is under way or was stopped, so that a reload does not start it again. */
export class CrashGuard {
  private readonly key: string;
  private left?: string;
  /** The run that the note belongs to. */
  private owner?: object;

  constructor(name: string) {
    this.key = `unfinished.${name}`;
    this.left = recall(this.key);
  }

  was(signature: unknown): boolean {
    return this.left === JSON.stringify(signature);
  }

  stopped(signature: unknown): void {
    this.owner = undefined;
    remember(this.key, JSON.stringify(signature));
  }

  async watch<T>(signature: unknown, run: Promise<T>): Promise<T> {
    const note = (text?: string): void => void (this.owner === run && remember(this.key, text));
    this.owner = run;
    this.left = undefined;
    const timer = setTimeout(() => note(JSON.stringify(signature)), LONG_MS);
    try {
      return await run;
    } finally {
      clearTimeout(timer);
      note();
    }
  }
}
