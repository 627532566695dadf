/** A consumer's site on this machine: a folder, served as a static host would. */
import { cpSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { addSample, ROOT, shell, tempFolder } from '../../test/package/consumer.ts';
import { LISTEN, SCRIPT } from './element.ts';
import { serveFolder } from './serve.ts';

/** A site with the element's files, and `shop.covarec` as `method` makes it of these files of the sample. */
export async function openSite(method, files = 'ratings.csv films.csv') {
  const folder = tempFolder();
  addSample(folder);
  for (const name of ['element.js', 'element-catalog.js', 'element-worker.js', 'index.js', 'worker.js'])
    cpSync(join(ROOT, 'dist', name), join(folder, name));
  const cli = join(ROOT, 'dist/cli.js');
  await shell(`node "${cli}" train ${files} --method ${method} -o shop.covarec`, folder);
  const server = await serveFolder(folder);
  const write = (name, content) => writeFileSync(join(folder, name), content);
  return {
    ...server,
    folder,
    write,
    async show(page, body, url = server.url) {
      write('index.html', `<!doctype html><html lang="en"><meta charset="utf-8"><title>Site</title>${body}`);
      await page.goto(url);
    },
    async showList(page, attributes, children = '') {
      await this.show(page, `${LISTEN}${SCRIPT}<covarec-list ${attributes}>${children}</covarec-list>`);
      return page.locator('covarec-list');
    },
    close: server.remove,
  };
}
