#!/usr/bin/env node
import { describeOptions } from '../index.ts';
import { exitWithError, guardStreams } from './terminal.ts';

guardStreams();
try {
  // The worker starts while the rest of the command loads.
  const [catalog, { runProgram: run }] = await Promise.all([describeOptions(), import('./program.ts')]);
  await run(process.argv.slice(2), catalog);
} catch (error) {
  exitWithError(error);
}
