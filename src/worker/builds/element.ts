/** The element's worker. `fixed-memory.ts` replays its operations, so none may modify its arguments. */
import { formats } from '../../models/formats.ts';
import { rerankers } from '../../pipeline/rerankers/registry.ts';
import { decodeModel } from '../../storage/decode.ts';
import type { Context } from '../context.ts';
import type { EngineDefinition } from '../engine.ts';
import { getCatalog, layCatalog } from '../operations/catalog.ts';
import { openModel, type OpenedModel } from '../operations/open-model.ts';
import { boughtTogether, recommendFor, similarItems, trending } from '../operations/model.ts';

/** The page has downloaded the file, so it is always given as bytes. */
const loadModel = async (
  context: Context,
  { name, bytes }: { name: string; bytes: Uint8Array },
): Promise<OpenedModel> => openModel(context, await decodeModel(context.job, { name, chunks: [bytes] }));

export const elementBuild: EngineDefinition = {
  formats,
  rerankers,
  operations: { loadModel, getCatalog, layCatalog, recommendFor, similarItems, boughtTogether, trending },
};
