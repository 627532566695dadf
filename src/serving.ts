/** The interface of serving alone, on a worker of its own. The embeddable element is built on it. */
export { fetchList as listFrom, type ListResult, type ListQuery } from './client/serving.ts';
export { CovarecError } from './errors.ts';
export type { History, HistoryEntry, Id, Recommendation } from './types/common.ts';
export type { RuleOptions } from './types/model.ts';
