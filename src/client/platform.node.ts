import { availableParallelism } from 'node:os';
import { resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { Worker } from 'node:worker_threads';
import nodeEndpoint from 'comlink/dist/esm/node-adapter.mjs';
import script from '../../build/worker.node.text.js';
import { getBaseName, locateUrl, getBlobName, type Platform } from './platform.ts';

/**
 * Node would parse the script itself twice, the first time to detect whether it is a module. `require` is passed
 * as a parameter, because only Node makes it a global in an `eval` worker.
 */
const RUN_SCRIPT =
  "require('node:vm').compileFunction(require('node:worker_threads').workerData, ['require'])(require)";

export const platform: Platform = {
  countCores: availableParallelism,

  spawn(onDeath) {
    // The caller's own flags, such as --input-type or a loader, are not meant for this script.
    const worker = new Worker(RUN_SCRIPT, { eval: true, workerData: script, execArgv: [], name: 'covarec' });
    worker.on('error', (error) => onDeath(error.message));
    worker.on('exit', () => onDeath('it exited'));
    return {
      endpoint: nodeEndpoint(worker),
      keepAlive: (isReferenced) => (isReferenced ? worker.ref() : worker.unref()),
      terminate: () => void worker.terminate(),
    };
  },

  async locateFile(source) {
    // A Blob that is backed by a file cannot be sent to a worker.
    if (source instanceof Blob)
      return { name: getBlobName(source), bytes: new Uint8Array(await source.arrayBuffer()) };
    if (source instanceof Uint8Array) return { name: '', bytes: source };
    if (source instanceof URL && source.protocol !== 'file:') return locateUrl(source);
    const path = source instanceof URL ? fileURLToPath(source) : resolve(source);
    return { name: getBaseName(path), path };
  },
};
