import type { Endpoint } from 'comlink';
import kernelBytes from '../../build/kernels.wasm';
import { tasks } from '../io/ingest/tasks.ts';
import { browserHost as host } from './browser-host.ts';
import { fullBuild } from './builds/full.ts';
import { createEngine } from './engine.ts';
import { exposeEngine } from './shared-memory.ts';

const engine = createEngine(fullBuild);

exposeEngine(self as unknown as Endpoint, { engine, host, kernelBytes, loadTasks: async () => tasks });
