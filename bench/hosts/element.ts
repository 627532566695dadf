// The built element, on a page with no special headers.
import { openPage, toUrl } from './browser.ts';

export const SCRIPT = 'dist/element.js';
/** About what a model file takes to arrive on a phone. */
const DOWNLOAD_MS = 500;

/**
 * In a new page that has the script, from the arrival of the model's bytes. Where those are at hand, starting the worker
 * is on the clock. Where they are `downloaded`, the element starts it meanwhile.
 */
export async function firstList(
  modelFile: string,
  history: string[],
  slowdown = 1,
  downloaded = false,
): Promise<number> {
  const page = await openPage('/blank', false);
  const devTools = await page.context().newCDPSession(page);
  await devTools.send('Emulation.setCPUThrottlingRate', { rate: slowdown });
  await page.addScriptTag({ url: `/${SCRIPT}`, type: 'module' });
  if (downloaded)
    await page.route('**/*.covarec', (route) => void setTimeout(() => route.continue(), DOWNLOAD_MS));
  const show = async ({
    url,
    history,
    downloaded,
  }: {
    url: string;
    history: string[];
    downloaded: boolean;
  }): Promise<number> => {
    const model = downloaded ? url : URL.createObjectURL(await (await fetch(url)).blob());
    const start = performance.now();
    const list = Object.assign(document.createElement('covarec-list'), { model, history });
    await new Promise((shown, failed) => {
      list.addEventListener('covarec-load', shown);
      list.addEventListener('covarec-error', ({ detail }) => failed(detail.error));
      document.body.append(list);
    });
    await new Promise((painted) => requestAnimationFrame(() => setTimeout(painted)));
    const [request] = performance.getEntriesByName(
      new URL(url, location.href).href,
    ) as PerformanceResourceTiming[];
    return performance.now() - (downloaded ? request.responseEnd : start);
  };
  return page.evaluate(show, { url: toUrl(modelFile), history, downloaded }).finally(() => page.close());
}
