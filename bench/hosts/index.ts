import { chromiumHost } from './chromium.ts';
import { type Host, nodeHost } from './host.ts';

/** By the name that `--hosts` takes. */
export const HOSTS: Record<string, Host> = {
  node: nodeHost,
  chromium: chromiumHost(true),
  'no-threads': chromiumHost(false),
};
