import which from 'which';

/** The Chromium named by COVAREC_CHROMIUM, else one on PATH, else nothing: Playwright's own is used. */
export function findChromium(): string | undefined {
  const onPath = ['chromium', 'chromium-browser', 'google-chrome'].map((name) =>
    which.sync(name, { nothrow: true }),
  );
  return process.env.COVAREC_CHROMIUM ?? onPath.find((path) => path !== null);
}

export function chromiumLaunchOptions(): { executablePath?: string; args: string[] } {
  return { executablePath: findChromium(), args: ['--disable-quic'] };
}
