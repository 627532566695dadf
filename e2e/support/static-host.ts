import { cpSync, readdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { sealRelease } from '../../scripts/page-release.ts';
import { ROOT, tempFolder } from '../../test/package/consumer.ts';
import { serveFolder } from './serve.ts';
import { test as base } from './test.ts';

export const BUILT = join(ROOT, 'dist/page');
const SUB_PATH = 'tools/covarec/';

/** A copy of the built page under a sub-path, on a host that sends no header but these. */
async function staticHost(headers) {
  const root = tempFolder();
  const folder = join(root, SUB_PATH);
  cpSync(BUILT, folder, { recursive: true });
  const answers = new Map();
  const server = await serveFolder(root, headers, ({ url }, response) => {
    const answer = answers.get(url.slice(1 + SUB_PATH.length));
    return answer && (answer === 'never' || response.writeHead(...answer).end());
  });
  const edit = (path, change) =>
    writeFileSync(join(folder, path), change(readFileSync(join(folder, path), 'utf8')));
  return {
    url: server.url + SUB_PATH,
    folder,
    requests: server.requests,
    edit,
    /** Paths that get a status and headers in place of their file, or `'never'` an answer. */
    answers,
    goDown: server.close,

    /** Replaces the page with a release that has another title, other film titles, and a new name for every script. */
    async publish(title) {
      const scripts = readdirSync(join(folder, 'assets')).filter((name) => name.endsWith('.js'));
      const renamed = (name) => name.replace(/\.js$/, `-${title}.js`);
      for (const path of ['index.html', ...scripts.map((name) => `assets/${name}`)])
        edit(path, (text) => scripts.reduce((text, name) => text.replaceAll(name, renamed(name)), text));
      for (const name of scripts)
        renameSync(join(folder, 'assets', name), join(folder, 'assets', renamed(name)));
      edit('index.html', (text) => text.replace(/(?<=<title>)[^<]*/, title));
      edit('sample/films.csv', (text) => text.replace(/\(\d{4}\)/g, `(${title})`));
      await sealRelease(folder);
    },

    close: server.remove,
  };
}

export const test = base.extend({
  hostHeaders: [{}, { option: true }],
  host: async ({ hostHeaders }, use) => {
    const host = await staticHost(hostHeaders);
    await use(host);
    await host.close();
  },
  // Asking for the host first makes it outlive the pages, whose last requests would otherwise fail.
  context: ({ host: _, context }, use) => use(context),
});
