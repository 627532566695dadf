/** The arguments and flags that name a command's files and say how to read them. */
import { type Command, InvalidArgumentError, Option } from 'commander';
import type { ColumnRole, OptionCatalog, ReadOptions } from '../index.ts';
import { COLUMN_ROLES, LAYOUTS } from '../roles.ts';
import { addFlags, type FlagDeclarations, type Flags, getModelOptions, pickFlags, toFlag } from './flags.ts';
import { onProgress } from './terminal.ts';

const READING = 'Reading:';

export const READ_OPTIONS: FlagDeclarations = {
  columns: {
    type: 'structured',
    help: 'Which column is which, by name or position: user=Customer,item=2,time=none',
  },
  layout: {
    type: 'choice',
    help: 'A rating a row; users down and items across; a user and their items a row; a basket a row',
    choices: LAYOUTS,
  },
  delimiter: { type: 'choice', help: 'What separates the columns; \\t is a tab' },
  encoding: { type: 'choice', help: 'The encoding of text that is not UTF-8, such as shift_jis' },
  header: { type: 'boolean', help: 'The first row holds column names' },
  kind: { type: 'choice', help: 'What the numbers mean', choices: ['ratings', 'counts', 'events'] },
  missing: { type: 'choice', help: 'The value that means "not rated"' },
  unrated: { type: 'choice', help: 'The rating that means "had but not rated", or none' },
  eventWeights: { type: 'structured', help: 'What each type of event counts for: view=0.2,purchase=1' },
  ignoreItems: { type: 'structured', help: 'An item to leave out, by id or name' },
  minUserRatings: { type: 'integer', help: 'Keep only users with this many ratings (the k-core)' },
  minItemRatings: { type: 'integer', help: 'Keep only items with this many ratings (the k-core)' },
};

export const THREADS: FlagDeclarations = {
  threads: { type: 'integer', help: 'The most threads to use. It changes no result' },
};

function parseColumns(text: string, earlier: ReadOptions['columns']): ReadOptions['columns'] {
  const pairs = text.split(/,(?=\w+=)/).map((pair) => {
    const [, role, column] = /^(\w+)=(.+)$/s.exec(pair) ?? [];
    if (!COLUMN_ROLES.includes(role as ColumnRole))
      throw new InvalidArgumentError(`Write ROLE=COLUMN, where ROLE is one of ${COLUMN_ROLES.join(', ')}.`);
    return [role, column === 'none' ? null : /^\d+$/.test(column) ? Number(column) : column];
  });
  return { ...earlier, ...Object.fromEntries(pairs) };
}

function parseWeights(text: string, earlier: ReadOptions['eventWeights']): ReadOptions['eventWeights'] {
  const pairs = text.split(',').map((pair) => {
    const [, type, weight] = /^(.+)=(-?\d*\.?\d+)$/s.exec(pair) ?? [];
    if (!type) throw new InvalidArgumentError('Write TYPE=WEIGHT, such as view=0.2,purchase=1.');
    return [type, Number(weight)];
  });
  return { ...earlier, ...Object.fromEntries(pairs) };
}

const parseNumberOrText = (text: string): number | string =>
  /^-?\d*\.?\d+$/.test(text) ? Number(text) : text;

/** Gives a command its files, and the flags that say how to read them. */
export function addInputs(command: Command, files = 'ratings, and titles if you have them'): void {
  const flag = (name: string, value: string): Option =>
    new Option(`${toFlag(name)} <${value}>`, READ_OPTIONS[name].help).helpGroup(READING);
  command
    .argument('<files...>', `${files}; a folder stands for its files, and - for standard input`)
    .addOption(flag('columns', 'roles').argParser(parseColumns))
    .addOption(flag('delimiter', 'text').argParser((text) => text.replace('\\t', '\t')))
    .addOption(flag('missing', 'value').argParser(parseNumberOrText))
    .addOption(flag('unrated', 'value').argParser((text) => text !== 'none' && parseNumberOrText(text)))
    .addOption(flag('eventWeights', 'weights').argParser(parseWeights));
  addFlags(command, READING, READ_OPTIONS);
  addFlags(command, 'Options:', THREADS);
}

export function addFromFlag(command: Command): void {
  const help = "Keep this saved model's method, settings and blend, with no search";
  command.addOption(new Option('--from <model>', help).helpGroup('Model:'));
}

/** As `addInputs`, for a command that trains on its files or is given a saved model. */
export function addModelInputs(command: Command, catalog: OptionCatalog): void {
  addFlags(command, 'Model:', getModelOptions(catalog));
  addFromFlag(command);
  command.option('--catalog <file>', "Today's products, stock and prices, laid over the model");
  addInputs(command, 'ratings and titles, or one saved model');
}

/** What every long call is given. */
export const getCallOptions = (flags: Flags): Flags => ({ ...pickFlags(flags, THREADS), onProgress });
