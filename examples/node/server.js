// node server.js shop.covarec [port]
// Answers GET /recommend?item=A&item=B, and takes up a new model file without dropping a request.
import { watchFile } from 'node:fs';
import { createServer } from 'node:http';
import { loadModel } from 'covarec';

const [path, port = 3000] = process.argv.slice(2);
let model = await loadModel(path);

async function swap() {
  const next = await loadModel(path);
  const old = model;
  model = next;
  // Calls that were made before this still complete.
  await old.dispose();
}

// One swap at a time. If the new file is damaged, the old model stays.
let swapping = Promise.resolve();
watchFile(path, { interval: 250 }, () => {
  swapping = swapping.then(swap).catch((error) => console.error(error.message));
});

const server = createServer(async (request, response) => {
  const send = (status, body) =>
    response.writeHead(status, { 'Content-Type': 'application/json' }).end(JSON.stringify(body));
  try {
    const { pathname, searchParams } = new URL(request.url, 'http://localhost');
    if (pathname !== '/recommend') return send(404, { error: 'Ask for /recommend.' });
    // With `onUnknown`, a history of nothing but new items gets popular ones, and no error.
    send(200, await model.recommendFor(searchParams.getAll('item'), { onUnknown() {} }));
  } catch (error) {
    console.error(error);
    send(500, { error: 'Recommendations are not available.' });
  }
});
server.listen(port, '127.0.0.1', () => console.log(`http://127.0.0.1:${server.address().port}/recommend`));
