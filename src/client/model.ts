import type { CallOptions, History, Id, Recommendation } from '../types/common.ts';
import type { Model, ModelInfo, VisitorOptions } from '../types/model.ts';
import { callOnHandle, splitCallOptions } from './call-options.ts';
import type { Connection } from './connection.ts';
import { toInputs } from './ratings.ts';
import { RemoteRef } from './remote-ref.ts';

async function recommendForVisitor(
  ref: RemoteRef,
  name: 'recommendFor' | 'boughtTogether',
  history: History,
  options?: VisitorOptions,
): Promise<Recommendation[]> {
  const [listOptions, { onUnknown, ...controls }] = splitCallOptions(options, 'onUnknown');
  const args = [history, Boolean(onUnknown)];
  const { list, unknownItems } = await callOnHandle(ref, name, args, { ...listOptions, ...controls });
  if (unknownItems.length > 0) onUnknown?.(unknownItems);
  return list;
}

/** The client's proxy of a model in the worker. */
export function createModelProxy(connection: Connection, opened: { handle: number; info: ModelInfo }): Model {
  const ref = new RemoteRef(connection, opened.handle);
  return {
    info: opened.info,
    recommend: (user, options) => callOnHandle(ref, 'recommend', [user], options),
    recommendFor: (history, options) => recommendForVisitor(ref, 'recommendFor', history, options),
    boughtTogether: (items, options) => recommendForVisitor(ref, 'boughtTogether', items, options),
    trending: (options) => callOnHandle(ref, 'trending', [], options),
    recommendAll: (options) => callOnHandle(ref, 'recommendAll', [], options),
    popularityByRank: (options) => callOnHandle(ref, 'popularityByRank', [], options),
    steeredFrom: (userOrHistory) => callOnHandle(ref, 'steeredFrom', [userOrHistory]),
    popularItems: (options) => callOnHandle(ref, 'popularItems', [], options),
    similarItems: (item, options) => callOnHandle(ref, 'similarItems', [item], options),
    similarItemsAll: (options) => callOnHandle(ref, 'similarItemsAll', [], options),
    similarUsers: (user, options) => callOnHandle(ref, 'similarUsers', [user], options),
    explain: (userOrHistory, item, options) => callOnHandle(ref, 'explain', [userOrHistory, item], options),
    predict: ((first: unknown, second?: Id | CallOptions, options?: CallOptions) =>
      Array.isArray(first) && (second === undefined || typeof second === 'object')
        ? callOnHandle(ref, 'predictPairs', [first], second)
        : callOnHandle(ref, 'predict', [first, second], options)) as Model['predict'],
    components: (options) => callOnHandle(ref, 'components', [], options),
    embeddings: (options) => callOnHandle(ref, 'embeddings', [], options),
    async withCatalog(source, options) {
      const call = toInputs([source], options).then((inputs) =>
        callOnHandle(ref, 'withCatalog', [inputs], options),
      );
      return createModelProxy(connection, await ref.retainUntil(call));
    },
    async save(options) {
      const [saveOptions, controls] = splitCallOptions(options, 'onNotes', 'onCodedNotes');
      const { bytes, notes } = await connection.call('save', [ref.handle, saveOptions], controls);
      if (notes.length > 0) controls.onNotes?.(notes.map(({ message }) => message));
      if (notes.length > 0) controls.onCodedNotes?.(notes);
      return bytes;
    },
    dispose: () => ref.dispose(),
  };
}
