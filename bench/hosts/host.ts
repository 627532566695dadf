import type * as tasks from '../tasks/index.ts';

export type Tasks = typeof tasks;

/** Somewhere that the library runs. */
export interface Host {
  label: string;
  /** Targets are set for two cores, so they do not bind a host without threads. */
  threaded: boolean;
  run<Name extends keyof Tasks>(task: Name, job: Parameters<Tasks[Name]>[0]): ReturnType<Tasks[Name]>;
}

export const nodeHost: Host = {
  label: 'Node',
  threaded: true,
  run: (task, job) =>
    import('../tasks/index.ts').then<unknown>((loaded) => loaded[task](job as never)) as never,
};
