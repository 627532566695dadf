import { type Command, InvalidArgumentError } from 'commander';
import {
  compare,
  type Comparison,
  evaluate,
  evaluateLists,
  type Note,
  type OptionCatalog,
  type OptionValue,
  type Ratings,
  sweep,
} from '../../index.ts';
import { MIN_RATERS } from '../../min-raters.ts';
import { type EvaluationResult, formatPerUserCsv, formatReport } from '../evaluation-report.ts';
import {
  addFlags,
  appendValue,
  type FlagDeclarations,
  formatExamples,
  type Flags,
  getModelOptions,
  parseValue,
  pickFlags,
  toFlag,
} from '../flags.ts';
import { addInputs, getCallOptions } from '../input-flags.ts';
import { openRatings } from '../inputs.ts';
import { formatNote } from '../notes.ts';
import { checkStandardInput, toSource } from '../sources.ts';
import { printNotes, printText, printJson } from '../terminal.ts';
import { SAVE_OPTIONS } from './train.ts';

interface Sweep {
  name: keyof Comparison['settings'];
  values: OptionValue[];
}

type EvaluateFlags = Flags & { method?: string[]; sweep?: Sweep; test?: string[]; lists?: string };

const PUBLISHED_OPTIONS: FlagDeclarations = {
  published: { type: 'boolean', help: 'Evaluate the file that train -o would write', default: false },
  minRaters: { type: 'integer', help: 'Leave out items with fewer raters', default: MIN_RATERS },
  maxBytes: SAVE_OPTIONS.maxBytes,
  attributes: SAVE_OPTIONS.attributes,
};

/** Parses a comma-separated or repeated flag. A single time stays a scalar. */
function appendTimes(text: string, earlier: string | string[] = []): string | string[] {
  const times = [earlier, text.split(',')].flat();
  return times.length === 1 ? times[0] : times;
}

const appendNumbers = (text: string, earlier: unknown[] = []): unknown[] => [
  ...earlier,
  ...text.split(',').map((value) => parseValue(value, { type: 'integer' })),
];

function parseSweep(text: string, declared: FlagDeclarations): Sweep {
  const [flag, values] = text.split('=');
  const name = Object.keys(declared).find((name) => name === flag || toFlag(name) === `--${flag}`);
  if (!name || !values)
    throw new InvalidArgumentError('Write a model option and its values, as in rank=5,10,20.');
  return { name, values: values.split(',').map((value) => parseValue(value, declared[name])) } as Sweep;
}

/** Each method with those of the model flags that it takes. */
function toCandidates(methods: string[], flags: Flags, catalog: OptionCatalog): Flags[] {
  const candidates = methods.map((method) => {
    // The library has the message for an unknown method.
    const methodOptions =
      catalog.methods.find(({ name }) => name === method)?.options ?? getModelOptions(catalog);
    return { ...pickFlags(flags, methodOptions, catalog.train), method };
  });
  const modelFlagNames = Object.keys(pickFlags(flags, getModelOptions(catalog)));
  const unused = modelFlagNames.find((name) => !candidates.some((candidate) => name in candidate));
  if (unused) throw new Error(`${toFlag(unused)} is not an option of ${methods.join(' or ')}.`);
  return candidates;
}

/** With `--test`, the files are what the lists were made from. Without it, they are the test set. */
async function evaluateListsFile(
  ratings: Ratings,
  test: Ratings | undefined,
  flags: EvaluateFlags,
  catalog: OptionCatalog,
): Promise<EvaluationResult> {
  const listFlags = pickFlags(flags, {
    count: true,
    minRating: true,
    includeSeen: true,
    cutoffs: true,
    perUser: true,
  });
  const stray = Object.keys(
    pickFlags(flags, catalog.evaluate, getModelOptions(catalog), PUBLISHED_OPTIONS, { sweep: true }),
  ).find((name) => !(name in listFlags));
  if (stray)
    throw new Error(`${toFlag(stray)} has no meaning with --lists, which are made already. Leave it out.`);
  return evaluateLists(await toSource(flags.lists!), test ?? ratings, {
    ...listFlags,
    train: test && ratings,
    ...getCallOptions(flags),
  });
}

function evaluateModels(
  ratings: Ratings,
  flags: Flags & Pick<EvaluateFlags, 'method' | 'sweep'>,
  catalog: OptionCatalog,
  onWarning: (note: Note) => void,
): Promise<EvaluationResult | EvaluationResult[]> {
  const { method: methods = [], sweep: swept } = flags;
  const shared = {
    ...pickFlags(flags, catalog.evaluate, PUBLISHED_OPTIONS, {
      seed: true,
      test: true,
      cutoffs: true,
      perUser: true,
    }),
    ...getCallOptions(flags),
    onWarning,
  };
  if (methods.length > 1) return compare(ratings, toCandidates(methods, flags, catalog), shared);
  const options = { ...pickFlags({ ...flags, method: methods[0] }, getModelOptions(catalog)), ...shared };
  return swept ? sweep(ratings, swept.name, swept.values, options) : evaluate(ratings, options);
}

async function printEvaluation(files: string[], flags: EvaluateFlags, catalog: OptionCatalog): Promise<void> {
  const { method: methods = [], sweep: swept, lists } = flags;
  if (swept && methods.length > 1) throw new Error('--sweep works on one method at a time.');
  checkStandardInput([...files, ...(flags.test ?? []), lists]);
  const ratings = await openRatings(files, flags);
  // The k-core of a test set would be nearly empty.
  const { minUserRatings: _users, minItemRatings: _items, ...testFlags } = flags;
  const test = flags.test && (await openRatings(flags.test, testFlags));
  const warnings: string[] = [];
  const printWarning = (note: Note): void => {
    warnings.push(note.message);
    printNotes(formatNote(note));
  };
  const outcome = await (lists
    ? evaluateListsFile(ratings, test, flags, catalog)
    : evaluateModels(ratings, { ...flags, test }, catalog, printWarning));
  const results = [outcome].flat();
  printNotes(...new Set(results.flatMap(({ notes }) => notes).filter((note) => !warnings.includes(note))));
  if (flags.json) return printJson(outcome);

  const heading = swept ? toFlag(swept.name).slice(2) : lists ? 'lists' : 'method';
  const labels = swept?.values ?? results.map(({ method }) => method ?? lists);
  const report = {
    heading,
    entries: results.map((result, index) => ({ label: String(labels[index]), result })),
  };
  return printText(flags.perUser ? formatPerUserCsv(report) : formatReport(report));
}

export function addEvaluate(program: Command, catalog: OptionCatalog): void {
  const settings = { ...getModelOptions(catalog), ...catalog.list };
  const command = program
    .command('evaluate')
    .description('measure accuracy on hidden ratings')
    .option(
      '--method <names>',
      `One kind of model, or several to compare on the same folds (${catalog.methods.map(({ name }) => name).join(', ')})`,
      (text, earlier: string[] = []) => [...earlier, ...text.split(',')],
    )
    .option('--sweep <option=values>', 'Try several values of one option', (text) =>
      parseSweep(text, { ...settings, ...PUBLISHED_OPTIONS }),
    )
    .option('--test <file>', 'Train on all the ratings, and test on these (repeatable)', appendValue)
    .option('--lists <file>', "Judge another tool's lists, a CSV of user,item,rank, in place of a model's")
    .option(
      '--cut <times>',
      `${catalog.evaluate.cut.help}. Several, comma-separated, are a backtest`,
      appendTimes,
    )
    .option(
      '--until <times>',
      `${catalog.evaluate.until.help}. In a backtest: the last cut's, or each cut's`,
      appendTimes,
    )
    .option(
      '--cutoffs <lengths>',
      'Further list lengths to evaluate in the same pass, such as 5,10,20',
      appendNumbers,
    )
    .option('--per-user', "Print a CSV of each tested user's metrics instead of the tables")
    .option('--json', 'Print JSON, with each fold and the precision-recall curve')
    .addHelpText(
      'after',
      formatExamples(
        'evaluate ratings.csv --method covariance,ease,popular',
        'evaluate ratings.csv --split time --sweep rank=5,10,20,40',
        'evaluate orders.csv --cut 2024-03-01 --until 2024-04-01 --include-seen',
        'evaluate orders.csv --cut 2024-01-01,2024-02-01,2024-03-01 --cutoffs 5,10,20',
        'evaluate clicks.csv --split sessions --include-seen --published',
        'evaluate train.csv --test test.csv --lists theirs.csv',
      ),
    )
    .action((files, flags) => printEvaluation(files, flags, catalog));
  addFlags(command, 'Evaluation:', catalog.evaluate);
  addFlags(command, 'The published file:', PUBLISHED_OPTIONS);
  addFlags(command, 'Model:', settings);
  addInputs(command);
}
