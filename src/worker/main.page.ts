/**
 * The entry of the page's worker. It has no static import: behind a service worker, WebKit loads only the first of
 * several module workers that have one. It exports nothing, because a chunk that imported it could run it again.
 */

/** The calls that arrive before the engine and its kernels do. */
const queuedMessages: MessageEventInit[] = [];

const kernels = new Promise<ArrayBuffer>((resolve) => {
  self.onmessage = ({ data }) =>
    data instanceof ArrayBuffer ? resolve(data) : queuedMessages.push({ data });
});

Promise.all([import('./page-engine.ts'), kernels])
  .then(([{ startEngine }, bytes]) => {
    self.onmessage = null;
    startEngine(new Uint8Array(bytes));
    for (const message of queuedMessages.splice(0)) dispatchEvent(new MessageEvent('message', message));
  })
  // An unhandled rejection would not reach the page.
  .catch(reportError);
