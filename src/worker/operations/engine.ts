import type { EngineStatus } from '../../types/common.ts';
import type { Context } from '../context.ts';

export const dispose = ({ environment }: Context, handle: number): void => environment.store.remove(handle);

export const engineStatus = ({ environment }: Context): EngineStatus => environment.getStatus!();

/** Holds a Web Lock until the worker ends. Its release is the only sign that the browser has killed the worker. */
export function holdLock(_: Context, name: string): Promise<void> {
  return new Promise((resolve, reject) => {
    navigator.locks.request(name, () => new Promise(() => resolve())).catch(reject);
  });
}
