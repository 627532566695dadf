// The built page, timed inside it from a gesture to the frame that shows its result.
import type { Page } from '@playwright/test';
import { openPage, toUrl } from './browser.ts';

export const ADDRESS = '/dist/page/index.html';
/** The chart is asked for once the list is there, so it comes last. */
export const CHART = 'figure [role=img]';
const LIST = 'ol.recommendations[aria-busy=false]';

export const idle = (page: Page): Promise<unknown> =>
  page.waitForSelector('main[data-state=idle]', { timeout: 0 });

/** Drops the file, or else toggles the formulation, and waits for a frame in which what is `awaited` is new. */
export async function untilPainted(page: Page, url?: string, awaited = CHART): Promise<number> {
  await idle(page);
  const act = async ({ url, awaited }: { url?: string; awaited: string }): Promise<number> => {
    const dataTransfer = new DataTransfer();
    if (url) dataTransfer.items.add(new File([await (await fetch(url)).blob()], 'ratings.csv'));
    const shown = (): Element | string | null | undefined => {
      const element = document.querySelector(awaited);
      // A chart is drawn anew, and a list keeps its elements.
      return element?.tagName === 'OL' ? element.textContent.trim() : element;
    };
    const before = shown();
    const start = performance.now();
    if (url) dispatchEvent(new DragEvent('drop', { dataTransfer }));
    else document.querySelector<HTMLElement>('[name=Formulation]:not(:checked)')!.click();
    do await new Promise(requestAnimationFrame);
    while (!shown() || shown() === before);
    await new Promise((painted) => setTimeout(painted));
    return performance.now() - start;
  };
  return page.evaluate(act, { url, awaited });
}

/** In a new page, from the drop of a file to its first list from `auto`. */
export async function dropForAuto(file: string): Promise<number> {
  const page = await openPage(`${ADDRESS}?method=auto`, true);
  await page.waitForSelector(CHART);
  const ms = await untilPainted(page, toUrl(file), LIST);
  if (!page.url().includes('method=auto')) throw new Error('The drop changed the method.');
  await page.close();
  return ms;
}
