/** The entry of the element's worker. It replies to each request in order, as `SerialConnection` expects. */
import deflatedKernels from '../../build/serving.deflate';
import { elementBuild } from './builds/element.ts';
import { createEngine } from './engine.ts';
import { hostInFixedMemory } from './fixed-memory.ts';

const kernelStream = new Response(deflatedKernels).body!.pipeThrough(new DecompressionStream('deflate-raw'));
const started = new Response(kernelStream)
  .arrayBuffer()
  .then((bytes) => hostInFixedMemory(createEngine(elementBuild), new WebAssembly.Module(bytes)));
// An unhandled rejection would not reach the page.
started.catch(reportError);

self.onmessage = ({ data }) =>
  started.then((answer) => answer(data)).then((reply) => self.postMessage(reply));
