import type { Command } from 'commander';
import { readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { importSpark } from '../../index.ts';
import { MIN_RATERS } from '../../min-raters.ts';
import { addFlags, type FlagDeclarations, formatExamples, type Flags, pickFlags } from '../flags.ts';
import { getCallOptions } from '../input-flags.ts';
import { checkOutput } from '../output-file.ts';
import { printNotes } from '../terminal.ts';
import { addOutputFlags, writeModel } from './train.ts';

const IMPORT_OPTIONS: FlagDeclarations = {
  minRaters: { type: 'integer', help: 'Leave out items with fewer raters', default: MIN_RATERS },
};

/** A folder stands for its parts. Spark starts the names of its bookkeeping files with a dot or an underscore. */
function listPartFiles(path: string): string[] {
  if (!statSync(path, { throwIfNoEntry: false })?.isDirectory()) return [path];
  return readdirSync(path)
    .filter((name) => !/^[._]/.test(name))
    .map((name) => join(path, name));
}

async function importModel(paths: string[], flags: Flags & { output: string }): Promise<void> {
  const files = paths.flatMap(listPartFiles);
  checkOutput(flags.output, files);
  const model = await importSpark(files, { ...pickFlags(flags, IMPORT_OPTIONS), ...getCallOptions(flags) });
  printNotes(...model.info.notes);
  await writeModel(model, flags);
}

export function addImport(program: Command): void {
  const command = addOutputFlags(program.command('import'))
    .description("make a model from the item factors of Spark MLlib's ALS")
    .argument('<paths...>', 'the folder that the Spark job wrote, and titles if you have them')
    .addHelpText('after', formatExamples('import factors products.csv -o shop.covarec'))
    .action(importModel);
  addFlags(command, 'Saving:', IMPORT_OPTIONS);
}
