import type { Data } from './data.ts';
import type { Host } from './host.ts';

/** A worker that dies this soon after the last one would most likely die again. */
const RECOVER_AFTER_MS = 10_000;

let recoveredAt = -Infinity;

/** Reads the files again after the worker has died. */
export function recover(host: Host, data: Data): void {
  const set = data.current;
  // A read that is under way will either fail too, or replace the lost data.
  if (!set || data.reading.busy) return;
  const readAgain = (): void => void data.reread(set.id);
  const again = performance.now() - recoveredAt < RECOVER_AFTER_MS;
  recoveredAt = performance.now();
  data.reading.clear();
  host.notify('engine', {
    tone: again ? 'error' : 'info',
    title: `The engine stopped${again ? ' again' : ''}`,
    text: again
      ? 'This device may be short of memory. Try a smaller file or a lighter method.'
      : 'It was restarted, and your data was read again.',
    action: again ? { label: 'Read the data again', run: readAgain } : undefined,
  });
  if (!again) readAgain();
}
