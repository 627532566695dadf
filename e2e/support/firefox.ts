/** Playwright drives only its own patched Firefox, so the installed one is driven by puppeteer. */
import puppeteer from 'puppeteer-core';
import which from 'which';

const onPath = ['firefox-esr', 'firefox'].map((name) => which.sync(name, { nothrow: true }));
export const firefoxPath = process.env.COVAREC_FIREFOX || onPath.find(Boolean);

/** Firefox with two cores, which can reach nothing but the loopback server at `url`. */
export function launchFirefox(url) {
  if (!firefoxPath) throw new Error('No Firefox is on PATH; install one, or set COVAREC_FIREFOX.');
  const { hostname, port } = new URL(url);
  return puppeteer.launch({
    browser: 'firefox',
    executablePath: firefoxPath,
    timeout: 90_000,
    defaultViewport: { width: 1360, height: 900 },
    extraPrefsFirefox: {
      'dom.maxHardwareConcurrency': 2,
      // Background services that puppeteer leaves on.
      'app.normandy.enabled': false,
      'browser.region.network.url': '',
      'dom.push.connection.enabled': false,
      'extensions.blocklist.enabled': false,
      'extensions.systemAddon.update.enabled': false,
      'network.captive-portal-service.enabled': false,
      'network.connectivity-service.enabled': false,
      'network.trr.mode': 5,
      // Whatever is left resolves no name, and has that server for a proxy, which forwards nothing.
      'network.dns.disabled': true,
      'network.proxy.type': 1,
      'network.proxy.http': hostname,
      'network.proxy.http_port': Number(port),
      'network.proxy.ssl': hostname,
      'network.proxy.ssl_port': Number(port),
      'network.proxy.allow_bypass': false,
      'network.proxy.failover_direct': false,
    },
  });
}
