/** The sources of `readRatings`, as they arrive in the worker. */
import { createRecordTable, type RecordColumns } from '../io/formats/records.ts';
import type { ReadResult, Source } from '../io/read-dataset.ts';
import type { Context } from './context.ts';
import { createByteSource, type FileLocation } from './sources.ts';
import type { Handle } from './store.ts';

export type Input = FileLocation | RecordColumns | Handle<ReadResult>;

export async function openInputs(context: Context, inputs: Input[]): Promise<Source[]> {
  const openInput = async (input: Input): Promise<Source[]> => {
    if (typeof input === 'number') return [context.resolveHandle(input)];
    if ('columns' in input) return [createRecordTable(input)];
    const files = 'path' in input ? await context.environment.host!.listDirectory!(input.path) : undefined;
    return (files ?? [input]).map((file) => createByteSource(context, file));
  };
  return (await Promise.all(inputs.map(openInput))).flat();
}
