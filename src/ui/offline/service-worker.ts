/**
 * Keeps one release of the page for use offline, and adds the headers that threads need. It answers for the page's own
 * files alone: data, other origins and other pages in the same folder go to the network untouched.
 */
import { ISOLATION_HEADERS } from '../../cli/isolation.ts';
import { cacheName, type Release, RELEASE_META, WORKER_FILES } from './release.ts';

interface ExtendableEvent {
  waitUntil(work: Promise<unknown>): void;
}
interface FetchEvent extends ExtendableEvent {
  request: Request;
  respondWith(response: Promise<Response>): void;
}
/** TypeScript's own types for this scope cannot be loaded beside the DOM's. */
declare const self: {
  registration: ServiceWorkerRegistration;
  clients: { claim(): Promise<void> };
  skipWaiting(): Promise<void>;
  addEventListener(type: 'install' | 'activate', listener: (event: ExtendableEvent) => void): void;
  addEventListener(type: 'fetch', listener: (event: FetchEvent) => void): void;
};
/** Filled in by the build. */
declare const RELEASE: Release;

const { id, files } = RELEASE;
const { registration } = self;
const FOLDER = registration.scope;
const CACHE = cacheName(FOLDER, id);
const INDEX = 'index.html';
/** How long the network gets before the kept page is shown. */
const NETWORK_TIMEOUT_MS = 2000;
/** The statuses by which a host says that it no longer has a file. */
const GONE = [404, 410];

/** Whether the page that was opened last is of another release, whose own service worker has yet to take over. */
let superseded = false;

const fetchIndex = (): Promise<Response> => fetch(INDEX, { cache: 'no-cache' });

const isBusyOrDown = ({ status }: Response): boolean => status >= 500 || status === 408 || status === 429;

async function releaseOf(page: Response): Promise<string | undefined> {
  return new RegExp(`${RELEASE_META}\\W+content\\W+(\\w+)`).exec(await page.clone().text())?.[1];
}

function isolated(response: Response): Response {
  const headers = new Headers(response.headers);
  for (const [name, value] of Object.entries(ISOLATION_HEADERS)) headers.set(name, value);
  return new Response(response.body, { status: response.status, headers });
}

/** Fails unless every file is of this release, as may happen in mid-upload. The next visit then tries again. */
async function keepRelease(): Promise<void> {
  // The page is checked by its id and not its hash, because some hosts add to the HTML that they serve.
  const page = await fetchIndex();
  if ((await releaseOf(page)) !== id) throw new Error('The page is of another release.');
  const cache = await caches.open(CACHE);
  await cache.addAll(
    Object.entries(files).map(([path, integrity]) => new Request(path, { integrity, cache: 'no-cache' })),
  );
  await cache.put(INDEX, page);
  await self.skipWaiting();
}

async function ourCaches(): Promise<string[]> {
  return (await caches.keys()).filter((name) => name.startsWith(cacheName(FOLDER, '')));
}

/** Another release stays for as long as a tab of it is open, since that tab may yet load one of its chunks. */
async function dropUnusedReleases(): Promise<void> {
  const [names, { held = [] }] = await Promise.all([ourCaches(), navigator.locks.query()]);
  // A newer release has its cache before it takes over, which can be minutes later, and never fills it again.
  if (registration.installing ?? registration.waiting) return;
  const used = [CACHE, ...held.map(({ name }) => name)];
  await Promise.all(names.filter((name) => !used.includes(name)).map((name) => caches.delete(name)));
}

/**
 * Leaves if the address is no longer the page's: on localhost, typically, another project now has the port. A redirect
 * or a refusal does not show that, so the host is asked again, for the file that was kept and with redirects followed.
 */
async function leaveIfReplaced(): Promise<void> {
  const page = await fetchIndex();
  const replaced = page.ok ? !(await releaseOf(page)) : GONE.includes(page.status);
  if (!replaced) return;
  await registration.unregister();
  await Promise.all((await ourCaches()).map((name) => caches.delete(name)));
}

/** The host's page, so that a new release shows at once. The kept one stands in for a host that is down, busy or slow. */
async function openPage(event: FetchEvent): Promise<Response> {
  const asked = fetch(event.request, { cache: 'no-cache' }).then(async (response) => ({
    response,
    release: await releaseOf(response),
  }));
  const answered = asked.then(
    (answer) => (isBusyOrDown(answer.response) ? undefined : answer),
    () => undefined,
  );
  event.waitUntil(
    answered.then((answer) => (answer && !answer.release ? leaveIfReplaced() : dropUnusedReleases())),
  );
  const tooSlow = new Promise<undefined>((resolve) => setTimeout(resolve, NETWORK_TIMEOUT_MS));
  const answer = await Promise.race([answered, tooSlow]);
  const kept = answer ? undefined : await caches.match(INDEX, { cacheName: CACHE });
  const { response, release } = kept ? { response: kept, release: id } : await asked;
  superseded = release !== id;
  return release ? isolated(response) : response;
}

/** A name in assets/ holds its content's hash, so any release's copy will do. The sample's names do not. */
async function keptCopy(path: string): Promise<Response | undefined> {
  const names = path.startsWith('assets/') ? await ourCaches() : superseded ? [] : [CACHE];
  const copies = await Promise.all(
    names.map((cacheName) => caches.match(path, { cacheName, ignoreVary: true })),
  );
  return copies.find(Boolean);
}

async function openFile(request: Request, path: string): Promise<Response> {
  const response = (await keptCopy(path)) ?? (await fetch(request));
  return path.startsWith(WORKER_FILES) ? isolated(response) : response;
}

self.addEventListener('install', (event) => event.waitUntil(keepRelease()));
self.addEventListener('activate', (event) => event.waitUntil(self.clients.claim().then(dropUnusedReleases)));
self.addEventListener('fetch', (event) => {
  const { method, url, mode } = event.request;
  if (method !== 'GET' || !url.startsWith(FOLDER)) return;
  const [path] = url.slice(FOLDER.length).split(/[?#]/);
  if (mode === 'navigate' && ['', INDEX].includes(path)) event.respondWith(openPage(event));
  else if (Object.hasOwn(files, path) || (mode !== 'navigate' && path.startsWith('assets/')))
    event.respondWith(openFile(event.request, path));
});
