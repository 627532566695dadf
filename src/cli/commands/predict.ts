import type { Command } from 'commander';
import { type OptionCatalog, type Predictions, readPairs, toCsv } from '../../index.ts';
import { formatExamples, type Flags } from '../flags.ts';
import { addModelInputs, getCallOptions } from '../input-flags.ts';
import { openModel } from '../inputs.ts';
import { checkStandardInput, toSource } from '../sources.ts';
import { printNotes, printText, printJson } from '../terminal.ts';

/** The library's default method predicts no ratings. */
const METHOD = 'rmf';
const ROWS_PER_CHUNK = 4096;

function* predictionsToCsv(
  pairs: { user: string; item: string }[],
  { ratings, baseline }: Predictions,
): Iterable<string> {
  yield toCsv([['user', 'item', 'rating', 'baseline']]);
  for (let start = 0; start < pairs.length; start += ROWS_PER_CHUNK) {
    const rows = pairs.slice(start, start + ROWS_PER_CHUNK).map(({ user, item }, offset) => {
      const row = start + offset;
      return [user, item, Math.round(ratings[row] * 1e4) / 1e4, String(baseline[row] === 1)];
    });
    yield toCsv(rows);
  }
}

async function predict(
  files: string[],
  flags: Flags & { pairs: string },
  catalog: OptionCatalog,
): Promise<void> {
  checkStandardInput([...files, flags.pairs]);
  const pairs = await readPairs(await toSource(flags.pairs), getCallOptions(flags));
  const model = await openModel(files, flags, catalog, { method: METHOD });
  const predictions = await model.predict(pairs, getCallOptions(flags));
  const baselines = predictions.baseline.reduce((sum, flag) => sum + flag, 0);
  if (baselines)
    printNotes(`${baselines} of ${pairs.length} pairs have an unknown user or item, and got the baseline.`);
  return flags.json ? printJson(predictions) : printText(predictionsToCsv(pairs, predictions));
}

export function addPredict(program: Command, catalog: OptionCatalog): void {
  const raters = catalog.methods.filter(({ predictsRatings }) => predictsRatings).map(({ name }) => name);
  const command = program
    .command('predict')
    .description('print predicted ratings as CSV: user,item,rating,baseline')
    .requiredOption('--pairs <file>', 'The users and items to predict for, a pair a row')
    .option('--method <name>', `The kind of model (${raters.join(', ')}; default: ${METHOD})`)
    .option('--json', 'Print JSON')
    .addHelpText('after', formatExamples('predict ratings.csv --pairs pairs.csv --method ensemble'))
    .action((files, flags) => predict(files, flags, catalog));
  addModelInputs(command, catalog);
}
