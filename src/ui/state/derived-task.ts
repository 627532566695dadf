import type { Host } from './host.ts';
import { type Call, PageTask } from './task.ts';
import { CrashGuard } from './crash-guard.ts';

export interface DerivedConfig<I, T> {
  /** What the result depends on, compared by identity. With none, there is no result. */
  inputs: () => I | undefined;
  run: (inputs: I, call: Call) => Promise<T>;
  /** While these inputs stay the same, the old result is kept until the new one is ready. */
  keepWhile?: (keyof I)[];
  /** While this is false the task does not start, and a running one is aborted. */
  when?: () => boolean;
  /** Waits a moment before it starts, so that the page can paint and quick changes cost one run. */
  debounced?: boolean;
  /** For long work: a run with this name and signature that never finished is not repeated after a reload. */
  guard?: { name: string; signature: (inputs: I) => unknown };
  release?: (value: T) => Promise<void>;
}

const DEBOUNCE_MS = 150;

/** A task that runs again whenever one of its inputs changes. */
export class DerivedTask<I extends object, T> extends PageTask<T> {
  /** Stopped by the user, or left unfinished before a reload. It waits for `resume` or new inputs. */
  paused = false;
  private inputs?: I;
  private due = false;
  private readonly crashGuard?: CrashGuard;

  constructor(
    host: Host,
    private readonly config: DerivedConfig<I, T>,
  ) {
    super(host, config.release);
    this.crashGuard = config.guard && new CrashGuard(config.guard.name);
    host.element.addController({ hostUpdate: () => this.update() });
  }

  /** The value, if it belongs to the present inputs. */
  get fresh(): T | undefined {
    return this.due || this.busy || this.error ? undefined : this.value;
  }

  pause(): void {
    this.stop();
    this.paused = this.due = true;
    if (this.inputs) this.crashGuard?.stopped(this.config.guard?.signature(this.inputs));
  }

  resume(): void {
    this.paused = false;
    this.due = true;
    this.host.changed();
  }

  private update(): void {
    const { inputs, keepWhile, when, guard } = this.config;
    const next = inputs();
    if (!agree(this.inputs, next)) {
      if (keepWhile && agree(this.inputs, next, keepWhile)) this.stop();
      else this.clear();
      this.inputs = next;
      this.error = undefined;
      this.due = true;
      this.paused = Boolean(next && this.crashGuard?.was(guard?.signature(next)));
    }
    if (!next || this.paused) return;
    if (when && !when()) {
      this.due ||= this.busy;
      this.stop();
    } else if (this.due) {
      this.due = false;
      void this.start((call) => this.work(next, call));
    }
  }

  private async work(inputs: I, call: Call): Promise<T> {
    const { run, debounced, guard } = this.config;
    if (debounced) await new Promise((resolve) => setTimeout(resolve, DEBOUNCE_MS));
    call.signal.throwIfAborted();
    const result = run(inputs, call);
    return this.crashGuard?.watch(guard?.signature(inputs), result) ?? result;
  }
}

function agree<I extends object>(a: I | undefined, b: I | undefined, keys?: (keyof I)[]): boolean {
  if (!a || !b) return a === b;
  return (keys ?? (Object.keys(b) as (keyof I)[])).every((key) => Object.is(a[key], b[key]));
}
