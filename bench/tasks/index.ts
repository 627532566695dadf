export * from './timed.ts';
export * from './ranking.ts';
export * from './calls.ts';
