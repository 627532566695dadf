import { defaultClientConditions, defineConfig, type HtmlTagDescriptor, type Plugin } from 'vite';
import { elementFiles } from './scripts/element-bundle.ts';
import { licensesFile } from './scripts/licenses.ts';
import { sealRelease } from './scripts/page-release.ts';
import { ISOLATION_HEADERS as headers } from './src/cli/isolation.ts';
import { RELEASE_META, WORKER_FILES } from './src/ui/offline/release.ts';

/** The scripts that the worker needs in order to start. Its build ends before the page's does. */
let workerScripts: string[] = [];

const noteWorkerScripts: Plugin = {
  name: 'note-worker-scripts',
  generateBundle(_, bundle) {
    const withImports = (name: string): string[] => {
      const file = bundle[name];
      return [name, ...(file.type === 'chunk' ? file.imports.flatMap(withImports) : [])];
    };
    const entries = Object.values(bundle).flatMap((file) =>
      file.type === 'chunk' && file.isEntry ? [file.fileName, ...file.dynamicImports] : [],
    );
    workerScripts = [...new Set(entries.flatMap(withImports))];
  },
};

/** Names the worker and its first kernels in index.html, so that they download beside the page's script. */
const preloadEngine: Plugin = {
  name: 'preload-engine',
  apply: 'build',
  transformIndexHtml(_, { bundle = {} }) {
    const link = (name: string, attrs: Record<string, string>): HtmlTagDescriptor => ({
      tag: 'link',
      attrs: { ...attrs, crossorigin: true, href: `./${name}` },
      injectTo: 'head',
    });
    const kernels = Object.keys(bundle).filter((name) => /opening-.*\.wasm$/.test(name));
    return [
      ...workerScripts.map((name) => link(name, { rel: 'modulepreload' })),
      ...kernels.map((name) => link(name, { rel: 'preload', as: 'fetch' })),
    ];
  },
};

/** A minifier keeps the indentation inside templates, which HTML ignores. */
const unindent: Plugin = {
  name: 'unindent',
  apply: 'build',
  transform: { filter: { id: /src\/ui\/.*\.ts$/ }, handler: (code) => code.replace(/\n +/g, '\n') },
};

const release: Plugin = {
  name: 'release',
  apply: 'build',
  transformIndexHtml: () => [{ tag: 'meta', attrs: { name: RELEASE_META, content: '' }, injectTo: 'head' }],
  writeBundle: ({ dir }) => sealRelease(dir!),
};

export default defineConfig({
  base: './',
  plugins: [elementFiles, licensesFile, preloadEngine, unindent, release],
  // Picks the page's own `#platform` in package.json.
  resolve: { conditions: ['covarec-page', ...defaultClientConditions] },
  worker: {
    format: 'es',
    plugins: () => [noteWorkerScripts],
    rolldownOptions: {
      output: {
        entryFileNames: `${WORKER_FILES}[hash].js`,
        chunkFileNames: `${WORKER_FILES}[name]-[hash].js`,
      },
    },
  },
  build: { outDir: 'dist/page', target: 'es2022', modulePreload: { polyfill: false } },
  optimizeDeps: { entries: ['index.html', 'src/worker/main.page.ts'] },
  server: { headers },
  preview: { headers },
});
