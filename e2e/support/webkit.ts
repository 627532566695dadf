/** Playwright drives only its own patched WebKit, so the system's WebKitGTK is driven by WebDriver, on a virtual display. */
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readdirSync } from 'node:fs';
import { createServer } from 'node:net';
import { expect } from '@playwright/test';
import which from 'which';

const missing = ['WebKitWebDriver', 'Xvfb'].filter((name) => !which.sync(name, { nothrow: true }));
export const hasWebKit = missing.length === 0;

/** Debian keeps the browser off PATH, under the machine's architecture. */
const miniBrowser = () =>
  readdirSync('/usr/lib')
    .map((architecture) => `/usr/lib/${architecture}/webkit2gtk-4.1/MiniBrowser`)
    .find(existsSync);

async function stop(child) {
  if (child.exitCode !== null || child.signalCode) return;
  process.kill(-child.pid);
  await once(child, 'exit');
}

/** Runs a program with a display of its own and `profile` for a home. Resolves to what ends both. */
async function launch(program, args, { profile, sharedMemory }) {
  if (!hasWebKit) throw new Error(`Install webkit2gtk-driver and xvfb: ${missing.join(' and ')} not found.`);
  const xvfb = spawn('Xvfb', ['-displayfd', '1', '-nolisten', 'tcp'], {
    detached: true,
    stdio: ['ignore', 'pipe', 'ignore'],
  });
  const env = {
    PATH: process.env.PATH,
    HOME: profile,
    DISPLAY: `:${parseInt(await once(xvfb.stdout, 'data'))}`,
    JSC_useSharedArrayBuffer: sharedMemory ? '1' : '0',
    // With no GPU, compositing is emulated at great cost.
    WEBKIT_DISABLE_COMPOSITING_MODE: '1',
  };
  const child = spawn(program, args, { env, detached: true, stdio: 'ignore' });
  return () => stop(child).then(() => stop(xvfb));
}

/** The browser with no driver. A driven one keeps nothing on disk, so only this one can be restarted. */
export const openWebKit = (url, settings) => launch(miniBrowser(), [url], settings);

async function freePort() {
  const server = createServer();
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const { port } = server.address();
  await once(server.close(), 'close');
  return port;
}

export async function driveWebKit(settings) {
  const port = await freePort();
  const end = await launch('WebKitWebDriver', [`--port=${port}`], settings);
  async function send(method, path, body) {
    const response = await fetch(`http://127.0.0.1:${port}/${path}`, { method, body: JSON.stringify(body) });
    const { value } = await response.json();
    if (!response.ok) throw new Error(`${value.error}: ${value.message}`);
    return value;
  }
  try {
    await expect(() => send('GET', 'status')).toPass({ timeout: 30_000 });
    const { sessionId } = await send('POST', 'session', { capabilities: {} });
    const command = (name, body = {}) => send('POST', `session/${sessionId}/${name}`, body);
    return {
      goto: (url) => command('url', { url }),
      reload: () => command('refresh'),
      evaluate: (run, ...args) => command('execute/sync', { script: `return (${run})(...arguments)`, args }),
      close: end,
    };
  } catch (error) {
    await end();
    throw error;
  }
}
