/** Makes docs/screenshot.png from the built page, on the sample. */
import { chromium } from '@playwright/test';
import { preview } from 'vite';
import { chromiumLaunchOptions } from './chromium.ts';

const server = await preview({ preview: { port: 0 } });
const browser = await chromium.launch(chromiumLaunchOptions());
try {
  const page = await browser.newPage({
    viewport: { width: 1360, height: 900 },
    deviceScaleFactor: 1.5,
    reducedMotion: 'reduce',
  });
  await page.goto(`${server.resolvedUrls!.local[0]}?penalizedShare=0.9`);
  await page.waitForSelector('main[data-state=idle] figure svg[role=img]');
  await page.screenshot({ path: 'docs/screenshot.png', fullPage: true });
} finally {
  await browser.close();
  await server.close();
}
