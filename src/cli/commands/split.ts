import type { Command } from 'commander';
import { eventsToCsv, type OptionCatalog, type Ratings, splitRatings } from '../../index.ts';
import { addFlags, type FlagDeclarations, type Flags, formatExamples, pickFlags } from '../flags.ts';
import { addInputs, getCallOptions } from '../input-flags.ts';
import { openRatings } from '../inputs.ts';
import { formatNote } from '../notes.ts';
import { checkDataOutputs, writeAtomically } from '../output-file.ts';
import { printJson, printNotes } from '../terminal.ts';

type SplitFlags = Flags & Record<'train' | 'test', string>;

async function encodeEvents(ratings: Ratings, flags: Flags): Promise<Uint8Array> {
  const chunks: Uint8Array[] = [];
  for await (const chunk of eventsToCsv(ratings, getCallOptions(flags))) chunks.push(Buffer.from(chunk));
  return Buffer.concat(chunks);
}

async function writeSplit(files: string[], flags: SplitFlags, declared: FlagDeclarations): Promise<void> {
  checkDataOutputs([flags.train, flags.test], files);
  const ratings = await openRatings(files, flags);
  const parts = await splitRatings(ratings, { ...pickFlags(flags, declared), ...getCallOptions(flags) });
  printNotes(
    ...parts.test.summary.codedNotes.filter(({ code }) => code === 'COLD_ITEMS_LEFT_OUT').map(formatNote),
  );
  // Both are encoded first, so that an interruption does not leave a new file beside an old one.
  const contents = {
    train: await encodeEvents(parts.train, flags),
    test: await encodeEvents(parts.test, flags),
  };
  for (const name of ['train', 'test'] as const) {
    writeAtomically(flags[name], contents[name]);
    const { ratings, users, items, guestOrders } = parts[name].summary;
    const guests = guestOrders > 0 ? `, and ${guestOrders} guest orders` : '';
    printNotes(`Wrote ${flags[name]}: ${ratings} ratings of ${items} items by ${users} users${guests}.`);
  }
  if (flags.json) await printJson({ train: parts.train.summary, test: parts.test.summary });
}

export function addSplit(program: Command, catalog: OptionCatalog): void {
  const { split, folds, testShare, cut, until } = catalog.evaluate;
  const declared: FlagDeclarations = {
    split,
    folds,
    fold: { type: 'integer', help: 'Which of the folds is the test set', default: 1 },
    testShare,
    cut,
    until,
    seed: catalog.train.seed,
  };
  const command = program
    .command('split')
    .description("write one of evaluate's splits as two CSV files")
    .requiredOption('--train <file>', 'Write the training set to this file')
    .requiredOption('--test <file>', 'Write the test set to this file')
    .option('--cut <time>', cut.help)
    .option('--until <time>', until.help)
    .option('--json', 'Print the summaries of both sets as JSON')
    .addHelpText(
      'after',
      formatExamples(
        'split ratings.csv --split holdout --test-share 0.2 --train train.csv --test test.csv',
        'split ratings.csv --folds 5 --fold 2 --min-item-ratings 5 --train train.csv --test test.csv',
        'evaluate train.csv --test test.csv --lists theirs.csv',
      ),
    )
    .action((files, flags) => writeSplit(files, flags, declared));
  addFlags(command, 'Split:', declared);
  addInputs(command);
}
