import { existsSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { dirname, join, relative } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { documents, pack, ROOT, shell, tempFolder } from './consumer.ts';

const readText = (path) => readFileSync(join(ROOT, path), 'utf8');

test('the package has the manual, and every relative link in it resolves inside the package', async () => {
  const directory = tempFolder();
  onTestFinished(() => rmSync(directory, { recursive: true }));
  await shell(`tar -xzf "${await pack(directory)}"`, directory);
  const packageRoot = join(directory, 'package');
  const pages = readdirSync(packageRoot, { recursive: true }).filter((path) => path.endsWith('.md'));
  expect(pages).toEqual(expect.arrayContaining(['CHANGELOG.md', ...documents().map(({ path }) => path)]));

  const links = pages.flatMap((page) => {
    const prose = readFileSync(join(packageRoot, page), 'utf8').replace(/```[^]*?```/g, '');
    const matches = prose.matchAll(/\]\((?![a-z]+:)([^)#\s]+)/g);
    return Array.from(matches, ([, target]) => ({ page, path: join(packageRoot, dirname(page), target) }));
  });
  expect(links.length).toBeGreaterThan(50);
  expect(
    links.filter(({ path }) => relative(packageRoot, path).startsWith('..') || !existsSync(path)),
  ).toEqual([]);
});

test('the lock file and the latest section of the changelog have the version of package.json', () => {
  const { version } = JSON.parse(readText('package.json'));
  const lock = JSON.parse(readText('package-lock.json'));
  const [, changelogVersion] = /^## (\S+)/m.exec(readText('CHANGELOG.md'));
  expect([lock.version, lock.packages[''].version, changelogVersion]).toEqual([version, version, version]);
});

/** The unprivileged ports of https://fetch.spec.whatwg.org/#bad-port, which browsers and `fetch` refuse. */
const BAD_PORTS = [
  1719, 1720, 1723, 2049, 3659, 4045, 4190, 5060, 5061, 6000, 6566, 6665, 6666, 6667, 6668, 6669, 6679, 6697,
  10080,
];

test('no script, example or document uses a port that browsers refuse', () => {
  const sources = [
    'package.json',
    'playwright.config.ts',
    'src/cli/commands/serve.ts',
    'examples/node/server.js',
  ];
  const ports = [...sources, ...documents().map(({ path }) => path)].flatMap((path) =>
    Array.from(
      readText(path).matchAll(/(?:(?:\b|_)port\b[^\d\n]{0,20}|localhost:|127\.0\.0\.1:)(\d{4,5})\b/gi),
      ([, port]) => ({ path, port: Number(port) }),
    ),
  );
  expect(ports.map(({ path }) => path)).toEqual(expect.arrayContaining(sources));
  expect(ports.filter(({ port }) => BAD_PORTS.includes(port))).toEqual([]);
});
