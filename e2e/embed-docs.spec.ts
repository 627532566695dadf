/** The examples, and the docs' blocks that need a browser. */
import { cpSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from '@playwright/test';
import { build, createServer } from 'vite';
import { documents, firstManual, install, pack, ROOT, tempFolder } from '../test/package/consumer.ts';
import { inState, problemsOf } from './support/element.ts';
import { serveFolder } from './support/serve.ts';
import { openSite } from './support/site.ts';

async function expectLists(page) {
  const lists = await page.locator('covarec-list').all();
  for (const list of lists) await inState(list, /ready|popular/);
  return lists;
}

/** Runs the pages' blocks on a site with a model of these files. */
function testBlocks(pages, files) {
  let site;
  test.beforeAll(async () => (site = await openSite('auto', files)));
  test.afterAll(() => site.close());

  for (const { path, blocks } of pages) {
    const inBrowser = blocks.filter(({ mark, language }) =>
      mark ? mark === 'browser' : language === 'html',
    );
    for (const [index, { language, code }] of inBrowser.entries()) {
      test(`${path}, block ${index + 1}`, async ({ page }) => {
        const problems = problemsOf(page);
        // Whatever path or host a block loads the element from, it is this build; so with the model.
        await page.route('**/element.js', (route) =>
          route.fulfill({ path: join(site.folder, 'element.js') }),
        );
        await page.route('**/*.covarec', (route) =>
          route.fulfill({ path: join(site.folder, 'shop.covarec') }),
        );
        if (language === 'html') {
          await site.show(page, code);
          expect(await expectLists(page)).not.toHaveLength(0);
        } else {
          site.write('example.js', code);
          const imports = { covarec: './index.js', 'covarec/element': './element.js' };
          await site.show(page, `<script type="importmap">${JSON.stringify({ imports })}</script>`);
          await page.evaluate("import('./example.js').then(() => {})");
        }
        expect(problems).toEqual([]);
      });
    }
  }
}

test.describe('the manual, on a static site', () => testBlocks(documents(), 'orders.csv products.csv'));
test.describe("0.1's manual, on a static site", () => testBlocks(firstManual(), 'ratings.csv films.csv'));

test('the page works under a sub-path, with no special headers', async ({ page }) => {
  const problems = problemsOf(page);
  const server = await serveFolder(join(ROOT, 'dist'));
  await page.goto(`${server.url}page/`);
  await expect(page.getByText(/\(\d{4}\)/).first())
    .toBeVisible()
    .finally(server.close);
  expect(problems).toEqual([]);
});

test.describe('the Vite app, with the packed package', () => {
  let config;
  test.beforeAll(async () => {
    const root = tempFolder();
    await install(root, await pack(root));
    for (const name of ['index.html', 'main.js']) cpSync(join(ROOT, 'examples/vite', name), join(root, name));
    config = { root, configFile: false, logLevel: 'warn', build: { chunkSizeWarningLimit: 1000 } };
  });
  test.afterAll(() => rmSync(config.root, { recursive: true }));

  async function use(page, url) {
    const problems = problemsOf(page);
    await page.goto(url);
    await page
      .locator('input')
      .setInputFiles(['ratings.csv', 'films.csv'].map((name) => join(config.root, name)));
    const list = page.locator('covarec-list');
    await inState(list, 'popular');
    const liked = await list.getByRole('button').first().textContent();
    await list.getByRole('button').first().click();
    await inState(list, 'ready');
    await expect(list.getByRole('button')).toHaveCount(12);
    await expect(list.getByRole('button', { name: liked })).toHaveCount(0);
    expect(problems).toEqual([]);
  }

  test('in development', async ({ page }) => {
    const server = await (await createServer({ ...config, server: { host: '127.0.0.1', port: 0 } })).listen();
    await use(page, server.resolvedUrls.local[0]).finally(() => server.close());
  });

  test('built', async ({ page }) => {
    await build(config);
    const server = await serveFolder(join(config.root, 'dist'));
    await use(page, server.url).finally(server.close);
  });
});
