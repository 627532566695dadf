import { CovarecError } from '../../index.ts';
import { fileSize } from '../format.ts';
import { fileName } from './kept/data-set.ts';
import type { Call } from './task.ts';

/** A site that sends nothing for this long is given up on. */
const SILENT_SECONDS = 20;

export function downloadAll(urls: readonly string[], { signal, onProgress }: Call): Promise<File[]> {
  let received = 0;
  const count = (bytes: number): void =>
    onProgress({ stage: `Downloading, ${fileSize((received += bytes))} so far`, fraction: 0 });
  onProgress({ stage: `Waiting for ${new URL(urls[0]).host}`, fraction: 0 });
  return Promise.all(urls.map((url) => download(url, signal, count)));
}

async function download(url: string, signal: AbortSignal, count: (bytes: number) => void): Promise<File> {
  const request = new AbortController();
  signal.addEventListener('abort', () => request.abort());
  const giveUpLater = (): ReturnType<typeof setTimeout> =>
    setTimeout(() => request.abort(), 1000 * SILENT_SECONDS);
  let timer = giveUpLater();
  const failure = (cause: string): CovarecError =>
    new CovarecError('FETCH_FAILED', `${cause} Download it yourself, then drop it on this page.`);
  const unreachable = (): never => {
    throw failure(
      request.signal.aborted
        ? `The site sent nothing for ${SILENT_SECONDS} seconds.`
        : 'The download failed: you may be offline, or the site may not let other pages read it.',
    );
  };
  const meter = new TransformStream<Uint8Array, Uint8Array>({
    transform(chunk, stream) {
      clearTimeout(timer);
      timer = giveUpLater();
      count(chunk.length);
      stream.enqueue(chunk);
    },
  });
  try {
    const response = await fetch(url, { signal: request.signal }).catch(unreachable);
    if (!response.ok) throw failure(`The site answered with status ${response.status}.`);
    const blob = await new Response(response.body?.pipeThrough(meter)).blob().catch(unreachable);
    return new File([blob], fileName(url));
  } finally {
    clearTimeout(timer);
  }
}
