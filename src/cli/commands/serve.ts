import type { Command } from 'commander';
import { once } from 'node:events';
import type { AddressInfo } from 'node:net';
import { fileURLToPath } from 'node:url';
import { formatExamples, parseValue } from '../flags.ts';
import { ISOLATION_HEADERS } from '../isolation.ts';
import { printText } from '../terminal.ts';

const DEFAULT_PORT = 4173;
const ANY_PORT = 0;
/** Beside the bundled command. */
const PAGE = new URL('page/', import.meta.url);

async function serve({ port }: { port?: number }): Promise<void> {
  const [{ createServer }, { default: sirv }] = await Promise.all([import('node:http'), import('sirv')]);
  const files = sirv(fileURLToPath(PAGE), { etag: true });
  const server = createServer((request, response) => {
    // Revalidation keeps a browser from showing an earlier release.
    response.setHeaders(new Headers({ ...ISOLATION_HEADERS, 'Cache-Control': 'no-cache' }));
    files(request, response);
  });
  const listen = async (chosen: number): Promise<unknown> =>
    once(server.listen(chosen, '127.0.0.1'), 'listening');

  await listen(port ?? DEFAULT_PORT).catch((cause: NodeJS.ErrnoException) => {
    if (port === undefined) return listen(ANY_PORT);
    throw new Error(`Port ${port} cannot be used (${cause.code}). Choose another with --port.`, { cause });
  });
  const url = `http://localhost:${(server.address() as AddressInfo).port}/`;
  await printText(`covarec is at ${url} (Ctrl-C stops it)\n`);
}

export function addServe(program: Command): void {
  program
    .command('serve')
    .description('serve the page on localhost (the default)')
    .option('--port <n>', `The port (default: ${DEFAULT_PORT}, or any free one)`, (text) =>
      parseValue(text, { type: 'integer' }),
    )
    .addHelpText('after', formatExamples('--port 8080'))
    .action(serve);
}
