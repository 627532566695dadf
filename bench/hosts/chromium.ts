import type { Page } from '@playwright/test';
import { join } from 'node:path';
import { build } from 'rolldown';
import { ROOT } from '../cache.ts';
import { openPage, toUrl } from './browser.ts';
import type { Host } from './host.ts';

const BUNDLE = 'build/bench-tasks.js';

async function start(isolated: boolean): Promise<Page> {
  await build({
    input: join(ROOT, 'bench/tasks/index.ts'),
    platform: 'browser',
    external: [/^node:/],
    output: { file: join(ROOT, BUNDLE), codeSplitting: false },
  });
  const page = await openPage('/blank', isolated);
  await page.evaluate(`import('/${BUNDLE}').then((loaded) => { globalThis.tasks = loaded; })`);
  return page;
}

/** The library in a page. Only an isolated page gets threads. */
export function chromiumHost(isolated: boolean): Host {
  let page: Promise<Page> | undefined;
  return {
    label: isolated ? 'Chromium' : 'Chromium, no threads',
    threaded: isolated,
    run(task, job) {
      const json = JSON.stringify(job, (_, value) => (typeof value === 'string' ? toUrl(value) : value));
      return (page ??= start(isolated)).then((ready) => ready.evaluate(`tasks.${task}(${json})`)) as never;
    },
  };
}
