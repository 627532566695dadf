import type { CallOptions } from '../types/common.ts';
import type { Model, SaveOptions } from '../types/model.ts';
import type { FileSource } from '../types/ratings.ts';
import { parseCallOptions, splitCallOptions } from './call-options.ts';
import { getConnection } from './shared-connection.ts';
import { createModelProxy } from './model.ts';
import { locateFile } from './ratings.ts';

/**
 * Opens a model file.
 * @param source A file that `model.save` wrote.
 * @param options Cancellation, progress and threads.
 */
export async function loadModel(source: FileSource | ArrayBuffer, options?: CallOptions): Promise<Model> {
  const controls = parseCallOptions('loadModel', options);
  const file = await locateFile(source instanceof ArrayBuffer ? new Uint8Array(source) : source);
  const connection = getConnection();
  return createModelProxy(connection, await connection.call('loadModel', [file], controls));
}

/**
 * Creates a model for visitors from the item factors of Spark MLlib's ALS.
 * @param files The files that the Spark job wrote, and optionally a catalog.
 * @param options `minRaters`, as for `save`.
 */
export async function importSpark(
  files: FileSource | readonly FileSource[],
  options?: CallOptions & Pick<SaveOptions, 'minRaters'>,
): Promise<Model> {
  const [importOptions, controls] = splitCallOptions(options);
  const locations = await Promise.all([files].flat().map(locateFile));
  const connection = getConnection();
  return createModelProxy(
    connection,
    await connection.call('importSpark', [locations, importOptions], controls),
  );
}
