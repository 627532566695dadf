import script from '../../build/worker.browser.text.js';
import { browserPlatform, createScriptSpawner } from './browser.ts';
import type { Platform } from './platform.ts';

export const platform: Platform = { ...browserPlatform, spawn: createScriptSpawner(script) };
