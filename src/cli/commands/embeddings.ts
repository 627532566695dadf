import type { Command } from 'commander';
import { type Embeddings, type OptionCatalog, toCsv } from '../../index.ts';
import { formatExamples, type Flags } from '../flags.ts';
import { addModelInputs, getCallOptions } from '../input-flags.ts';
import { openModel } from '../inputs.ts';
import { printNotes, printText, printJson } from '../terminal.ts';

/** A method that always has vectors. */
const METHOD = 'covariance';

/** Nine digits tell any two float32 values apart. */
const roundFloat32 = (value: number): number => Number(value.toPrecision(9));

function* formatCsvLines(found: Embeddings, ofUsers: boolean): Iterable<string> {
  const { dimensions } = found;
  const [ids, vectors] = ofUsers ? [found.users, found.userVectors] : [found.items, found.itemVectors];
  const names = Array.from({ length: dimensions }, (_, k) => `x${k + 1}`);
  yield toCsv([ofUsers ? ['user', ...names] : ['item', ...names, 'bias']]);
  for (const [row, id] of ids.entries()) {
    const values = [
      ...vectors.subarray(row * dimensions, (row + 1) * dimensions),
      ...(ofUsers ? [] : [found.itemBiases[row]]),
    ];
    yield toCsv([[id, ...values.map(roundFloat32)]]);
  }
}

export function addEmbeddings(program: Command, catalog: OptionCatalog): void {
  const command = program
    .command('embeddings')
    .description("print every item's vector as CSV: item,x1,x2,…,bias")
    .option('--users', "Print the users' vectors instead")
    .option('--json', 'Print JSON, with both and with every id exact')
    .addHelpText('after', formatExamples('embeddings ratings.csv --method wrmf --rank 32 > items.csv'))
    .action(async (files: string[], flags: Flags) => {
      const model = await openModel(files, flags, catalog, { method: METHOD });
      const found = await model.embeddings(getCallOptions(flags));
      if (flags.users && found.users.length === 0) throw new Error('This model was saved without its users.');
      if (!found.exact)
        printNotes('These are the vectors of one part of a blend, so they do not give its scores.');
      return flags.json ? printJson(found) : printText(formatCsvLines(found, Boolean(flags.users)));
    });
  addModelInputs(command, catalog);
}
