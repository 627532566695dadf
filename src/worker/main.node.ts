import { setImmediate } from 'node:timers/promises';
import { parentPort } from 'node:worker_threads';
import type { Endpoint } from 'comlink';
import kernelBytes from '../../build/kernels.wasm';
import { tasks } from '../io/ingest/tasks.ts';
import { fullBuild } from './builds/full.ts';
import { createEngine } from './engine.ts';
import { listDirectory, openPath } from './filesystem.node.ts';
import { exposeEngine } from './shared-memory.ts';

const engine = createEngine(fullBuild);
const host = { nextTurn: () => setImmediate(), listDirectory, openPath };

exposeEngine(parentPort as unknown as Endpoint, { engine, host, kernelBytes, loadTasks: async () => tasks });
