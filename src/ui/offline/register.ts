/** Installs the service worker once the first results are up, and reloads an untouched first visit to give it threads. */
import { cacheName, RELEASE_META, SERVICE_WORKER } from './release.ts';

const GESTURES = ['pointerdown', 'keydown', 'wheel', 'input', 'dragenter', 'drop'];
const LOOPBACK = /^((.+\.)?localhost|127(\.\d+){3}|\[::1\])$/;

let touched = false;
let reloading = false;

function onGesture(): void {
  touched = true;
  // Cancels a reload that is under way, which would lose a file that is dropped now.
  if (reloading) stop();
  reloading = false;
}

async function idle(): Promise<void> {
  while (!document.querySelector('main[data-state=idle]'))
    await new Promise((resolve) => setTimeout(resolve, 100));
}

/** Only a document that the service worker delivered is isolated. Without this reload, the next visit is. */
async function reloadForThreads(): Promise<void> {
  await idle();
  const [arrival] = performance.getEntriesByType('navigation') as PerformanceNavigationTiming[];
  const wouldLoop = arrival?.type !== 'navigate';
  const wouldDownloadAgain = new URLSearchParams(location.search).has('data');
  if (touched || wouldLoop || wouldDownloadAgain || top !== self) return;
  reloading = true;
  location.reload();
}

async function register(release: string): Promise<void> {
  const { serviceWorker, locks } = navigator;
  // `covarec` and `npm start` send the headers and need no network, and another project may later use their port.
  if (LOOPBACK.test(location.hostname) && crossOriginIsolated && !serviceWorker.controller) return;
  if (!crossOriginIsolated && !serviceWorker.controller) {
    for (const type of GESTURES) addEventListener(type, onGesture, { capture: true, passive: true });
    serviceWorker.addEventListener('controllerchange', () => void reloadForThreads(), { once: true });
  }
  const name = cacheName(new URL('.', location.href).href, release);
  await locks.request(name, { mode: 'shared' }, async () => {
    await idle();
    // The browser updates a running service worker by itself. Registering again would revive one that has just left.
    const running = serviceWorker.controller?.scriptURL === new URL(SERVICE_WORKER, location.href).href;
    // The lock must be held even if registering fails, as it does offline.
    if (!running) await serviceWorker.register(SERVICE_WORKER).catch(() => {});
    await new Promise(() => {});
  });
}

const release = document.querySelector<HTMLMetaElement>(`meta[name=${RELEASE_META}]`)?.content;
// `npm run dev` has no release. Where service workers are absent or refused, the page runs online on one thread.
if (release) register(release).catch(() => {});
