import { once } from 'node:events';
import { rm } from 'node:fs/promises';
import { createServer } from 'node:http';
import sirv from 'sirv';

/** `intercept(request, response)` may answer in the folder's place, and then returns something. */
export async function serveFolder(folder, headers = {}, intercept = () => undefined) {
  const files = sirv(folder, { dev: true });
  const requests = [];
  const server = createServer((request, response) => {
    requests.push(request.url);
    response.setHeaders(new Headers(headers));
    if (!intercept(request, response)) files(request, response);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const close = () => server.close().closeAllConnections();
  /** Not `rmSync`, which would overtake a file that is just being opened for a last request. */
  const remove = () => (close(), rm(folder, { recursive: true }));
  return { url: `http://127.0.0.1:${server.address().port}/`, requests, close, remove };
}
