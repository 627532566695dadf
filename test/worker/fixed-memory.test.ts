/** The element's build, started with so little memory that loading and recommending must grow it. */
import { readFileSync } from 'node:fs';
import { afterEach, describe, expect, test, vi } from 'vitest';
import { getAllItems } from '../../src/data/catalog/columns.ts';
import { updateCatalog } from '../../src/data/catalog/update.ts';
import { readCatalogUpdate } from '../../src/io/catalog/read-update.ts';
import { describeOptions, loadModel, readRatings, train } from '../../src/index.ts';
import { elementBuild } from '../../src/worker/builds/element.ts';
import { createEngine } from '../../src/worker/engine.ts';
import { hostInFixedMemory } from '../../src/worker/fixed-memory.ts';
import { encodeCsv, simulateShop } from '../support/shop.ts';

const kernelBytes = readFileSync(new URL('../../build/serving.wasm', import.meta.url));
/** Two reserved pages, one for data, and one that kernels may read past the last block. */
const MIN_PAGES = 4;
const { Memory } = WebAssembly;

afterEach(() => vi.restoreAllMocks());

/** `descriptors` records each memory that the engine creates. Those above `maxPages` are refused. */
async function startEngine({ operations = {}, maxPages = Infinity } = {}) {
  const descriptors = [];
  vi.spyOn(WebAssembly, 'Memory').mockImplementation(function (descriptor) {
    if (descriptor.initial > maxPages) throw new RangeError('could not allocate memory');
    descriptors.push(descriptor);
    return new Memory(descriptor);
  });
  const answer = hostInFixedMemory(
    createEngine({ ...elementBuild, operations: { ...elementBuild.operations, ...operations } }),
    new WebAssembly.Module(kernelBytes),
    MIN_PAGES,
  );
  let callId = 0;
  const call = async (name, ...args) => {
    const { value, error } = await answer({ callId: ++callId, name, args });
    if (error) throw error;
    return value;
  };
  return {
    call,
    descriptors,
    load: async (bytes) => (await call('loadModel', { name: 'model', bytes })).handle,
    recommend: async (handle) => (await call('recommendFor', handle, HISTORY, true, {})).list,
  };
}

const HISTORY = ['i1', 'i5'];
const { orders, products } = simulateShop({ users: 120, items: 80, unsold: 10 });
const ratings = await readRatings([encodeCsv(orders), encodeCsv(products)]);
const saveModel = async (options) => (await train(ratings, options)).save({ includeUsers: true });
const wrmfFile = await saveModel({ method: 'wrmf', rank: 64, iterations: 2 });
const wrmfList = await (await loadModel(wrmfFile)).recommendFor(HISTORY);

const operations = {
  allocate: ({ job }, { byteCount }) => job.array(Uint8Array, byteCount).length,
  getUsedBytes: ({ job }) => job.heap.used,
};

describe('while the memory grows', () => {
  test('concurrent calls on several models give the lists of the library', async () => {
    const { methods } = await describeOptions();
    const files = [wrmfFile];
    for (const method of ['covariance', 'ease', 'slim', 'bprmf', 'content', 'popular']) {
      expect(methods.map(({ name }) => name)).toContain(method);
      files.push(await saveModel({ method }));
    }
    const expected = [];
    for (const file of files) expected.push(await (await loadModel(file)).recommendFor(HISTORY));

    const { load, recommend, descriptors } = await startEngine();
    const handles = files.map(load);
    const listAll = () => Promise.all(handles.map(async (handle) => recommend(await handle)));
    expect(await listAll()).toEqual(expected);
    expect(await listAll()).toEqual(expected);
    expect(descriptors.length).toBeGreaterThan(2);
    expect(descriptors.filter(({ shared }) => shared)).toEqual([]);
  });

  test('a call that holds views across an await is retried with valid ones', async () => {
    const listTwice = async (context, handle) => {
      const before = await elementBuild.operations.recommendFor(context, handle, HISTORY, true, {});
      context.job.array(Uint8Array, 4e6).fill(255);
      return [
        before.list,
        (await elementBuild.operations.recommendFor(context, handle, HISTORY, true, {})).list,
      ];
    };
    const { load, call, descriptors } = await startEngine({ operations: { listTwice } });
    expect(await call('listTwice', await load(wrmfFile))).toEqual([wrmfList, wrmfList]);
    expect(descriptors.at(-1).initial * 65_536).toBeGreaterThan(4e6);
  });

  test('a model with a live catalog outlives its disposed parent, and disposal frees both', async () => {
    const catalog = encodeCsv(
      products.slice(2).map((product) => ({ ...product, title: `New ${product.title}` })),
    );
    const expected = await (await (await loadModel(wrmfFile)).withCatalog(catalog)).recommendFor(HISTORY);
    const { load, call, recommend } = await startEngine({ operations });
    const emptyBytes = await call('getUsedBytes');
    const parent = await load(wrmfFile);
    const job = { yieldControl() {}, reportProgress() {} };
    const parentCatalog = await call('getCatalog', parent);
    const update = await readCatalogUpdate(
      job,
      [{ name: '', chunks: [catalog] }],
      getAllItems(parentCatalog).items,
    );
    const { handle } = await call('layCatalog', parent, updateCatalog(parentCatalog, update));

    await call('allocate', { byteCount: 2e6 });
    expect([await recommend(handle), await recommend(parent)]).toEqual([expected, wrmfList]);
    await call('dispose', parent);
    await call('allocate', { byteCount: 2e7 });
    expect(await recommend(handle)).toEqual(expected);
    await expect(recommend(parent)).rejects.toMatchObject({ code: 'DISPOSED' });
    await call('dispose', handle);
    expect(await call('getUsedBytes')).toBe(emptyBytes);
  });
});

test('a refused memory fails one call with OUT_OF_MEMORY, and the models stay usable', async () => {
  const { load, call, recommend } = await startEngine({ operations, maxPages: 256 });
  const handle = await load(wrmfFile);
  await expect(call('allocate', { byteCount: 1e8 })).rejects.toMatchObject({ code: 'OUT_OF_MEMORY' });
  await expect(load(wrmfFile.subarray(0, 100))).rejects.toMatchObject({ code: 'BAD_MODEL_FILE' });
  expect(await recommend(handle)).toEqual(wrmfList);
});
