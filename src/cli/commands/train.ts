import type { Command } from 'commander';
import { loadModel, type Model, type Note, type OptionCatalog } from '../../index.ts';
import { MIN_RATERS } from '../../min-raters.ts';
import {
  addFlags,
  type FlagDeclarations,
  formatExamples,
  type Flags,
  getModelOptions,
  pickFlags,
} from '../flags.ts';
import { addFromFlag, addInputs, getCallOptions } from '../input-flags.ts';
import { openRatings, trainModel } from '../inputs.ts';
import { formatNote } from '../notes.ts';
import { checkOutput, writeAtomically } from '../output-file.ts';
import { checkReplacement } from '../replace-model.ts';
import { printNotes, printJson } from '../terminal.ts';

export const SAVE_OPTIONS: FlagDeclarations = {
  includeUsers: {
    type: 'boolean',
    help: "Keep the users' ids, histories and vectors. Never publish such a file",
    default: false,
  },
  minRaters: {
    type: 'integer',
    help: `Leave out items with fewer raters (default: ${MIN_RATERS}; --include-users keeps all)`,
  },
  maxBytes: { type: 'integer', help: 'The most bytes that a published file may take' },
  attributes: { type: 'structured', help: "One of the catalog's other columns that a published file holds" },
};

/** Adds the flags that `writeModel` reads. */
export const addOutputFlags = (command: Command): Command =>
  command
    .requiredOption('-o, --output <file>', 'The model file to write')
    .option(
      '--force',
      'Replace the output even if it holds a model of far more data, or the new one is a fallback',
    )
    .option('--json', 'Print what the saved model holds, as JSON');

/** Saves the model to `--output`, and says what the file holds. */
export async function writeModel(model: Model, flags: Flags & { output: string }): Promise<void> {
  const notes: Note[] = [];
  const onCodedNotes = (codedNotes: Note[]): void => void notes.push(...codedNotes);
  const bytes = await model.save({
    ...pickFlags(flags, SAVE_OPTIONS),
    ...getCallOptions(flags),
    onCodedNotes,
  });
  // Loading the bytes checks them before they replace anything, and gives the file's info.
  const { info } = await loadModel(bytes);
  printNotes(...notes.filter(({ message }) => !model.info.notes.includes(message)).map(formatNote));
  if (!flags.force) await checkReplacement(flags.output, info);
  writeAtomically(flags.output, bytes);

  const users = info.users ? `${info.users} users: keep it private` : 'no users';
  printNotes(
    `Wrote ${flags.output} (${Math.ceil(bytes.length / 1000)} kB), with ${info.items} of ${info.items + (info.itemsLeftOut ?? 0)} items and ${users}.`,
  );
  if (flags.json) await printJson(info);
}

async function save(
  files: string[],
  flags: Flags & { output: string },
  catalog: OptionCatalog,
): Promise<void> {
  checkOutput(flags.output, files);
  const model = await trainModel(
    await openRatings(files, flags),
    pickFlags(flags, getModelOptions(catalog)),
    flags,
  );
  await writeModel(model, flags);
}

export function addTrain(program: Command, catalog: OptionCatalog): void {
  const command = addOutputFlags(program.command('train'))
    .description('train a model and save it')
    .addHelpText(
      'after',
      formatExamples(
        'train orders.csv products.csv -o shop.covarec',
        'train orders.csv yesterday.csv products.csv --from shop.covarec -o shop.covarec',
        'train ratings.csv --include-users -o private.covarec',
      ),
    )
    .action((files, flags) => save(files, flags, catalog));
  addFlags(command, 'Saving:', SAVE_OPTIONS);
  addFlags(command, 'Model:', getModelOptions(catalog));
  addFromFlag(command);
  addInputs(command);
}
