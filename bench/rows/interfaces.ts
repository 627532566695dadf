// The default model through the command, the page and the element, on awkward shapes of data.
import { readFileSync } from 'node:fs';
import { useTemporaryFile } from '../cache.ts';
import { AWKWARD, describedFile } from '../data/sets.ts';
import { runCommand } from '../hosts/command.ts';
import { firstList } from '../hosts/element.ts';
import { dropForAuto } from '../hosts/page.ts';
import { createTiming } from '../result.ts';
import { time } from '../timing.ts';
import type { Row } from './row.ts';

const timeCommand = async (...args: string[]): Promise<number> => (await time(() => runCommand(args))).ms;

export const interfaces: Row = {
  sizes: [...AWKWARD.map((name) => `small-${name}`), ...AWKWARD],
  built: true,
  async *measure({ size }) {
    const file = describedFile(size);
    const lines = readFileSync(file, 'latin1').split('\n', 6).slice(1);
    const history = lines.map((line) => line.split(',')[1]);
    yield* useTemporaryFile('model.covarec', async function* (modelFile) {
      yield createTiming('Command', "File to everyone's lists", await timeCommand('recommend', file));
      yield createTiming(
        'Command',
        'File to a published model',
        await timeCommand('train', file, '--force', '-o', modelFile),
      );
      yield createTiming('Page', 'Drop to list painted', await dropForAuto(file));
      yield createTiming('Element', 'Model file to first list painted', await firstList(modelFile, history));
    });
  },
};
