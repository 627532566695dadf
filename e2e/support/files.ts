import { readFileSync } from 'node:fs';
import { basename } from 'node:path';
import { expect } from '@playwright/test';
import { csvParse } from 'd3-dsv';
import { appears, idle } from './actions.ts';
import { button } from './locators.ts';

/** A file to drop: a path, or `[name, text]`. It comes back as a handle of a DataTransfer in the page. */
export function carry(page, ...files) {
  const encoded = files
    .map((file) => (typeof file === 'string' ? [basename(file), readFileSync(file)] : file))
    .map(([name, content]) => [name, Buffer.from(content).toString('base64')]);
  return page.evaluateHandle((encoded) => {
    const transfer = new DataTransfer();
    for (const [name, base64] of encoded) {
      const text = atob(base64);
      const bytes = new Uint8Array(text.length);
      for (let index = 0; index < text.length; index++) bytes[index] = text.charCodeAt(index);
      transfer.items.add(new File([bytes], name));
    }
    return transfer;
  }, encoded);
}

export async function startDrop(page, ...files) {
  await page.dispatchEvent('body', 'drop', { dataTransfer: await carry(page, ...files) });
}

/** A drop where Playwright does not drive. Runs in the page. */
export function dropFile(text) {
  const dataTransfer = new DataTransfer();
  dataTransfer.items.add(new File([text], 'mine.csv'));
  document.body.dispatchEvent(new DragEvent('drop', { dataTransfer, bubbles: true }));
}

export async function drop(page, ...files) {
  await startDrop(page, ...files);
  await idle(page);
}

/** A visit that starts with a drop, as soon as the sample is read. */
export async function visitWith(page, address, ...files) {
  await page.goto(address);
  await appears(page, '.loaded [role=status]');
  await drop(page, ...files);
}

/** Answers for another site from this process, so that no request leaves the machine. */
export async function standIn(page, answer) {
  const asked = [];
  await page.route(/^https:/, (route) => {
    asked.push(route.request().url());
    const body = answer(route.request().url());
    return body ? route.fulfill({ body, headers: { 'access-control-allow-origin': '*' } }) : route.abort();
  });
  return asked;
}

export async function download(page, control) {
  const [file] = await Promise.all([page.waitForEvent('download'), control.click()]);
  return { name: file.suggestedFilename(), bytes: readFileSync(await file.path()) };
}

/** The rows of a downloaded CSV file, which starts with the mark that Excel needs to read accents. */
export async function downloadedRows(page, name) {
  const text = String((await download(page, button(page, name))).bytes);
  expect(text[0]).toBe('\ufeff');
  return csvParse(text.slice(1));
}
