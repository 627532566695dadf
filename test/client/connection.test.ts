// @module-tag slow
/** The client and the engine, joined by ports in one process, so that threads and operations can be made to fail or lag. */
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { setImmediate } from 'node:timers/promises';
import { expose } from 'comlink';
import { expect, onTestFinished, test, vi } from 'vitest';
import { ThreadedConnection } from '../../src/client/threaded-connection.ts';
import { dispose, engineStatus } from '../../src/worker/operations/engine.ts';
import { createEngine } from '../../src/worker/engine.ts';
import { exposeEngine } from '../../src/worker/shared-memory.ts';
import { matchError } from '../support/ratings.ts';

const kernelBytes = readFileSync(new URL('../../build/kernels.wasm', import.meta.url));

let resumeReads;
const readsResumed = new Promise((resolve) => (resumeReads = resolve));

const operations = {
  dispose,
  engineStatus,
  store: (context, text) => context.createHandle({}, () => text),
  /** Uses its handle only after `resumeReads()`, as late as an operation that is loaded by `import()` may. */
  async readLate(context, handle) {
    await readsResumed;
    return context.resolveHandle(handle);
  },
  runTask: ({ job }) => job.createTaskRunners()[0]('double', 21),
};

/** A connection to an engine whose one other thread is made by `spawnThread`. */
function connect(spawnThread) {
  function createWorker() {
    const { port1, port2 } = new MessageChannel();
    onTestFinished(() => port1.close());
    return { endpoint: port1, workerPort: port2, terminate() {} };
  }
  const leader = createWorker();
  exposeEngine(leader.workerPort, {
    engine: createEngine({ operations }),
    host: { nextTurn: setImmediate },
    kernelBytes,
    loadTasks: async () => ({ double: (x) => 2 * x }),
  });
  const spawn = vi.fn((onDeath) => spawnThread(createWorker(), onDeath)).mockReturnValueOnce(leader);
  return new ThreadedConnection({ countCores: () => (spawnThread ? 2 : 1), spawn });
}

test('dispose does not overtake an earlier call, and frees its data afterwards', async () => {
  const connection = connect();
  const handle = await connection.call('store', ['value']);
  const earlier = connection.call('readLate', [handle]);
  connection.dispose(handle);
  const later = connection.call('readLate', [handle]).catch((error) => error);
  // Calls arrive in order, so the engine has handled the dispose when it answers this one.
  await connection.call('engineStatus', []);
  resumeReads();
  expect(await earlier).toBe('value');
  expect(await later).toMatchObject(matchError('DISPOSED'));
  expect(await connection.call('engineStatus', [])).toMatchObject({ handles: 0 });
});

test.each([
  ['never answers', (thread) => thread],
  ['fails to load', (thread, onDeath) => (setTimeout(onDeath, 0, 'no script'), thread)],
  [
    'is refused the memory',
    (thread) => {
      const { postMessage } = MessagePort.prototype;
      const spy = vi.spyOn(MessagePort.prototype, 'postMessage').mockImplementation(function (...args) {
        if (args[0].memory) throw new DOMException('The object can not be cloned.', 'DataCloneError');
        postMessage.apply(this, args);
      });
      onTestFinished(() => spy.mockRestore());
      return thread;
    },
  ],
])('the leader runs the task of a thread that %s', async (_, spawnThread) => {
  const connection = connect(spawnThread);
  expect(await connection.call('runTask', [])).toBe(42);
  expect(await connection.call('engineStatus', [])).toMatchObject({ threads: 1 });
});

test('a thread that starts late gets the later tasks', async () => {
  let port;
  const connection = connect((thread) => {
    expose({ joinPool: (threadPort) => new Promise(() => (port = threadPort)) }, thread.workerPort);
    return thread;
  });
  expect(await connection.call('runTask', [])).toBe(42);
  expect(await connection.call('engineStatus', [])).toMatchObject({ tasks: 0 });
  onTestFinished(() => port.close());
  await once(port, 'message');
  expose(() => 'from the thread', port);
  port.postMessage('joined');
  await expect.poll(() => connection.call('runTask', [])).toBe('from the thread');
});

test('a thread that dies after it has joined ends the connection, because the leader might wait for it', async () => {
  let killThread;
  const connection = connect((thread, onDeath) => {
    expose({ joinPool() {} }, thread.workerPort);
    killThread = onDeath;
    return thread;
  });
  await expect
    .poll(() => (killThread('it crashed'), connection.lost))
    .toMatchObject(matchError('WORKER_LOST'));
});
