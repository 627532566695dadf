import type { Browser, Page } from '@playwright/test';
import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import sirv from 'sirv';
import { chromiumLaunchOptions } from '../../scripts/chromium.ts';
import { ISOLATION_HEADERS } from '../../src/cli/isolation.ts';
import { CACHE, ROOT } from '../cache.ts';

/** Less processor time than this, between two looks, is rest. */
const IDLE_SECONDS = 0.025;

let browser: Promise<Browser> | undefined;

/** Serves the cache at `/data/`, the project at `/` and an empty page at `/blank`, on loopback. */
async function serve(isolated: boolean): Promise<string> {
  const [data, project] = [CACHE, ROOT].map((folder) => sirv(folder, { dev: true }));
  const server = createServer((request, response) => {
    if (isolated) response.setHeaders(new Headers(ISOLATION_HEADERS));
    if (request.url === '/blank') response.setHeader('Content-Type', 'text/html').end('<!doctype html>');
    else if (request.url!.startsWith('/data/'))
      data(Object.assign(request, { url: request.url!.slice(5) }), response);
    else project(request, response);
  });
  await once(server.listen(0, '127.0.0.1').unref(), 'listening');
  return `http://localhost:${(server.address() as AddressInfo).port}`;
}

/** Where a page finds a file of the cache. Other text is left as it is. */
export const toUrl = (path: string): string => path.replace(join(CACHE, '/'), '/data/');

/** A browser goes on starting for a second or two, on the cores that are to be timed. */
async function untilIdle(open: Browser): Promise<void> {
  const session = await open.newBrowserCDPSession();
  for (let before = -Infinity, seconds = 0; seconds - before > IDLE_SECONDS; await setTimeout(200)) {
    const { processInfo } = await session.send('SystemInfo.getProcessInfo');
    [before, seconds] = [seconds, processInfo.reduce((sum, { cpuTime }) => sum + cpuTime, 0)];
  }
  await session.detach();
}

export async function openPage(path: string, isolated: boolean): Promise<Page> {
  browser ??= import('@playwright/test').then(({ chromium }) => chromium.launch(chromiumLaunchOptions()));
  const page = await (await browser).newPage({ serviceWorkers: 'block' });
  // tsx wraps the functions that are sent to the page in a helper of this name.
  await page.addInitScript('globalThis.__name = (fn) => fn');
  await untilIdle(await browser);
  await page.goto((await serve(isolated)) + path);
  return page;
}

/** Closes the browser, and says which it was. */
export async function closeBrowser(): Promise<string | undefined> {
  const open = await browser;
  await open?.close();
  return open?.version();
}
