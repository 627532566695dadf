/** Compiles the kernels, and bundles each worker with them into `build/`, as a script and as a module of its text. */
import { createHash } from 'node:crypto';
import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { deflateRawSync } from 'node:zlib';
import { build } from 'rolldown';
import { modulesOf, WORKER_MODULES } from './licenses.ts';

/** The targets of asconfig.json differ only in their memory: shrinking one would give it another exp, which rounds differently. */
const KERNELS = {
  kernels: { entry: 'assembly/index.ts', target: 'shared' },
  opening: { entry: 'assembly/opening.ts', target: 'shared' },
  serving: { entry: 'assembly/serving.ts', target: 'unshared' },
};

const WORKERS = {
  browser: { input: 'src/worker/main.browser.ts', platform: 'browser', format: 'iife' },
  serving: { input: 'src/worker/main.serving.ts', platform: 'browser', format: 'iife' },
  node: { input: 'src/worker/main.node.ts', platform: 'node', format: 'cjs' },
} as const;

/** What a caller passes for each type in a kernel's signature. */
const ARGUMENT_TYPES = `type usize = number; type u32 = number; type i32 = number; type f32 = number; type f64 = number;
type bool = boolean; type U8s = Uint8Array; type U32s = Uint32Array; type I32s = Int32Array; type F32s = Float32Array;
type F64s = Float64Array; type Values = U8s | F32s; type Elements = Values | U32s; type Turn = U32s;
type Nullable<T> = T | undefined;`;

/** Declares each compiled kernel's arguments after `start, end, scratch`, as its source gives them. */
function declareKernels(source: string): string {
  const kernels = WebAssembly.Module.exports(new WebAssembly.Module(readFileSync('build/kernels.wasm')));
  const signatures = kernels
    .filter(({ kind }) => kind === 'function')
    .map(({ name }) => {
      const [, parameters] = new RegExp(`export function ${name}\\((?:[^,)]*,?){3}([^)]*)`).exec(source)!;
      return `${name}: [${parameters}];`;
    });
  return `${ARGUMENT_TYPES}\nexport interface Kernels {\n${signatures.join('\n')}\n}\nexport {};\n`;
}

/** The compiler takes seconds, so it runs only when its input has changed. */
async function compileKernels(): Promise<void> {
  const source = readdirSync('assembly', { recursive: true, encoding: 'utf8' })
    .filter((name) => name.endsWith('.ts'))
    .map((name) => readFileSync(`assembly/${name}`, 'utf8'))
    .join('');
  const settings = ['asconfig.json', 'scripts/build-engine.ts'].map((path) => readFileSync(path, 'utf8'));
  const digest = createHash('sha256')
    .update([source, ...settings].join(''))
    .digest('hex');
  if (existsSync('build/kernels.sha256') && readFileSync('build/kernels.sha256', 'utf8') === digest) return;

  const { default: asc } = await import('assemblyscript/asc');
  for (const [name, { entry, target }] of Object.entries(KERNELS)) {
    const { error } = await asc.main([entry, '--target', target, '--outFile', `build/${name}.wasm`], {
      stderr: process.stderr,
    });
    if (error) throw new Error(`${entry} did not compile.`);
  }
  // Inlined as base64, plain WebAssembly gzips two fifths larger than this does.
  writeFileSync('build/serving.deflate', deflateRawSync(readFileSync('build/serving.wasm'), { level: 9 }));
  writeFileSync('build/kernels.d.ts', declareKernels(source));
  writeFileSync('build/kernels.sha256', digest);
}

mkdirSync('build', { recursive: true });
await compileKernels();
const modules = [];
for (const [name, { input, platform, format }] of Object.entries(WORKERS)) {
  const { output } = await build({
    input,
    platform,
    moduleTypes: { '.wasm': 'binary', '.deflate': 'binary' },
    // zip.js looks for its own address, which a worker made from text does not have.
    transform: { define: { 'import.meta': '{}' } },
    output: { file: `build/worker.${name}.js`, format, minify: true, codeSplitting: false, comments: false },
  });
  writeFileSync(`build/worker.${name}.text.js`, `export default ${JSON.stringify(output[0].code)};\n`);
  writeFileSync(`build/worker.${name}.text.d.ts`, 'declare const script: string;\nexport default script;\n');
  modules.push(...modulesOf(output));
}
writeFileSync(WORKER_MODULES, JSON.stringify(modules));
