/**
 * Imported by files that train for minutes and do not test threads. The test runner already has a process on every
 * core, so a second thread in each only spins and waits.
 */
import { configure } from '../../src/index.ts';

configure({ threads: 1 });
