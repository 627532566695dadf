import { defineConfig } from '@playwright/test';
import which from 'which';
import { chromiumLaunchOptions } from './scripts/chromium.ts';

const port = Number(process.env.COVAREC_PORT ?? 4180);

// The full browser builds a window for each test's context, which the headless shell does not.
const headlessShell = which.sync('chromium-headless-shell', { nothrow: true });
if (headlessShell) process.env.COVAREC_CHROMIUM ??= headlessShell;

export default defineConfig({
  testDir: 'e2e',
  // These only end a test that hangs. None is a bound on speed, so they leave room for a busy machine.
  timeout: 300_000,
  expect: { timeout: 80_000 },
  workers: 2,
  forbidOnly: Boolean(process.env.CI),
  reporter: 'list',
  use: { baseURL: `http://localhost:${port}`, launchOptions: chromiumLaunchOptions() },
  webServer: { command: `npx vite preview --port ${port} --strictPort`, port },
});
