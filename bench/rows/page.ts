// The budgets of the built page.
import type { Page } from '@playwright/test';
import { join } from 'node:path';
import { firstDownload } from '../../scripts/page-size.ts';
import { ROOT } from '../cache.ts';
import { csvFile } from '../data/sets.ts';
import { openPage, toUrl } from '../hosts/browser.ts';
import { ADDRESS, CHART, dropForAuto, idle, untilPainted } from '../hosts/page.ts';
import { createTiming, type Target } from '../result.ts';
import { median, repeat } from '../timing.ts';
import type { Row } from './row.ts';

const FRAME_MS = 1000 / 60;

/** The main thread's work for each of 100 moves of the slider: script, style and layout. */
function sliderMoves(page: Page): Promise<number[]> {
  return page.evaluate(async () => {
    const slider = document.querySelector<HTMLInputElement>('[type=range]')!;
    const times = [];
    for (let step = 1; step <= 100; step++) {
      await new Promise(requestAnimationFrame);
      const start = performance.now();
      Object.assign(slider, { value: step / 100 }).dispatchEvent(new Event('input'));
      for (const name of ['covarec-app', 'chart-figure'])
        await (document.querySelector(name) as Element & { updateComplete: Promise<unknown> }).updateComplete;
      document.body.getBoundingClientRect();
      times.push(performance.now() - start);
    }
    return times;
  });
}

/** The longest task on the page's thread while the work runs, from the browser's own trace. */
async function longestTask(page: Page, work: () => Promise<unknown>): Promise<number> {
  const browser = page.context().browser()!;
  await browser.startTracing(page, { categories: ['toplevel'] });
  await work();
  type Traced = { name: string; pid: number; tid: number; dur?: number; args?: { name?: string } };
  const events: Traced[] = JSON.parse(String(await browser.stopTracing())).traceEvents;
  const threadOf = ({ pid, tid }: Traced): string => `${pid} ${tid}`;
  const main = new Set(events.filter(({ args }) => args?.name === 'CrRendererMain').map(threadOf));
  return (
    events.reduce((most, event) => (main.has(threadOf(event)) ? Math.max(most, event.dur ?? 0) : most), 0) /
    1000
  );
}

export const page: Row = {
  table: 'budgets',
  sizes: ['filmtrust', '10M'],
  built: true,
  async *measure({ size }) {
    const url = toUrl(csvFile(size));
    const small = (target: Target): Target | undefined => (size === 'filmtrust' ? target : undefined);
    const page = await openPage(ADDRESS, true);
    await page.waitForSelector(CHART);
    yield createTiming(
      'Page',
      'First drop to list and chart painted',
      await untilPainted(page, url),
      small({ must: 250, goal: 100 }),
    );
    const toggles = await repeat(() => untilPainted(page), 5000);
    yield createTiming('Page', 'Formulation toggled', median(toggles), small({ must: 100, goal: 30 }));
    await idle(page);
    const moves = await sliderMoves(page);
    yield {
      ...createTiming('Page', 'nᵤ slider moved', median(moves), { must: FRAME_MS }),
      accuracy: `slowest of 100: ${Math.max(...moves).toFixed(1)} ms`,
    };
    const longest = await longestTask(page, () => untilPainted(page, url).then(() => idle(page)));
    yield createTiming('Page', 'Longest task while reading and training', longest, { must: 50 });
    await page.close();
  },
};

export const pageAuto: Row = {
  table: 'budgets',
  sizes: ['movielens'],
  built: true,
  async *measure({ size }) {
    yield createTiming(
      'Page',
      'Drop to list painted, `auto`',
      await dropForAuto(csvFile(size)),
      size === 'movielens' ? { must: 1500, goal: 400 } : undefined,
    );
  },
};

export const pageSize: Row = {
  table: 'budgets',
  sizes: ['filmtrust'],
  built: true,
  async *measure() {
    const bytes = firstDownload(join(ROOT, 'dist/page')).gzippedBytes;
    const work = 'Gzipped download of the page before its charts';
    yield { work, where: 'Page', value: bytes / 1000, unit: 'kB', target: { must: 130, goal: 90 } };
  },
};
