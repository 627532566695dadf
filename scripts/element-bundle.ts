import { readFileSync } from 'node:fs';
import { build, type BuildOptions, type Plugin } from 'rolldown';
import { LICENSES, licensesOf, modulesOf } from './licenses.ts';

/** Minified, because a script tag loads it as it is. */
const FOR_A_SITE = {
  minify: true,
  comments: false,
  postBanner: `/*! covarec, MIT license. Bundled libraries: ${LICENSES} in its package. */`,
};

/** Leaves out the formats that the reader loads on demand, but for JSON. They are several times its own size. */
const textFormatsOnly: Plugin = {
  name: 'text-formats-only',
  resolveId: (source, _, { kind }) =>
    kind === 'dynamic-import' && source !== './json.ts' ? '\0other-format' : undefined,
  load: (id) =>
    id === '\0other-format'
      ? 'throw new Error("The element reads a catalog as CSV or JSON, and this file is neither."); export {};'
      : undefined,
};

/** The element and its catalog reader share no chunk, so that a site has two files to copy at most. */
export const ELEMENT_BUNDLES: BuildOptions[] = [
  {
    input: 'src/element.ts',
    platform: 'browser',
    external: './serving-catalog.ts',
    makeAbsoluteExternalsRelative: false,
    output: {
      ...FOR_A_SITE,
      file: 'dist/element.js',
      paths: { './serving-catalog.ts': './element-catalog.js' },
    },
  },
  {
    input: 'src/client/serving-catalog.ts',
    platform: 'browser',
    plugins: [textFormatsOnly],
    output: { ...FOR_A_SITE, file: 'dist/element-catalog.js', codeSplitting: false },
  },
];

const ID = 'virtual:element-files';

/** Gives the page the package's element and its licenses as text, to run in the preview and to put in a site's zip. */
export const elementFiles: Plugin = {
  name: 'element-files',
  resolveId: (id) => (id === ID ? `\0${ID}` : undefined),
  async load(id) {
    if (id !== `\0${ID}`) return undefined;
    const built = await Promise.all(ELEMENT_BUNDLES.map((bundle) => build({ ...bundle, write: false })));
    const scripts = built.map(({ output }) => output[0]);
    const files = {
      ...Object.fromEntries(scripts.map(({ fileName, code }) => [fileName, code])),
      'LICENSE.txt': readFileSync('LICENSE', 'utf8'),
      [LICENSES]: licensesOf(modulesOf(scripts)),
    };
    return `export default ${JSON.stringify(files)};`;
  },
};
