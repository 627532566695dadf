/** Bundles the package into `dist/`. Every library is inside, so it has no dependencies. */
import { execSync } from 'node:child_process';
import { copyFileSync, mkdirSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { build, type BuildOptions } from 'rolldown';
import { dts } from 'rolldown-plugin-dts';
import { ELEMENT_BUNDLES } from './element-bundle.ts';
import { LICENSES, licensesOf, modulesOf } from './licenses.ts';

const BUNDLES: BuildOptions[] = [
  { input: 'src/index.ts', platform: 'browser', output: { file: 'dist/index.js' } },
  {
    input: { node: 'src/index.ts', cli: 'src/cli/main.ts' },
    platform: 'node',
    output: { dir: 'dist', chunkFileNames: 'node-[name].js' },
  },
  ...ELEMENT_BUNDLES,
  // The banner lets a React Server Component use it.
  {
    input: 'src/react.ts',
    external: ['react', './element.ts'],
    makeAbsoluteExternalsRelative: false,
    output: { file: 'dist/react.js', paths: { './element.ts': './element.js' }, banner: "'use client';" },
  },
  // The types are bundled too, because they refer to libraries that a consumer does not have.
  {
    input: ['build/types/index.d.ts', 'build/types/element.d.ts', 'build/types/react.d.ts'],
    external: ['react', 'vue'],
    // The kernels' types are generated, and so not among those that tsc emits.
    resolve: { alias: { '../../build/kernels.js': resolve('build/kernels.d.ts') } },
    plugins: [dts({ dtsInput: true })],
    output: { dir: 'dist', chunkFileNames: 'shared-[hash].d.ts' },
  },
];

execSync('npx tsc -p tsconfig.types.json', { stdio: 'inherit' });
mkdirSync('dist', { recursive: true });
for (const name of readdirSync('dist')) if (name !== 'page') rmSync(`dist/${name}`, { recursive: true });
const modules = [];
for (const bundle of BUNDLES) modules.push(...modulesOf((await build(bundle)).output));
for (const [name, built] of Object.entries({ worker: 'browser', 'element-worker': 'serving' })) {
  copyFileSync(`build/worker.${built}.js`, `dist/${name}.js`);
  writeFileSync(`dist/${name}.d.ts`, '// A script for a worker to run. It exports nothing.\nexport {};\n');
}
writeFileSync(`dist/${LICENSES}`, licensesOf(modules));
