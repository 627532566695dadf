import { Command } from 'commander';
import { version } from '../../package.json';
import { CovarecError, type FileReport, type OptionCatalog } from '../index.ts';
import { addEmbeddings } from './commands/embeddings.ts';
import { addEvaluate } from './commands/evaluate.ts';
import { addImport } from './commands/import.ts';
import { addInspect, formatPreview } from './commands/inspect.ts';
import { addPredict } from './commands/predict.ts';
import { addRecommend } from './commands/recommend.ts';
import { addServe } from './commands/serve.ts';
import { addSimilar } from './commands/similar.ts';
import { addSplit } from './commands/split.ts';
import { addTrain } from './commands/train.ts';
import { formatExamples } from './flags.ts';
import { formatNote } from './notes.ts';
import { escapeControls, writeStderr, writeStdout } from './terminal.ts';

const COMMANDS = [
  addServe,
  addInspect,
  addRecommend,
  addSimilar,
  addEvaluate,
  addSplit,
  addPredict,
  addEmbeddings,
  addTrain,
  addImport,
];

export async function runProgram(args: string[], catalog: OptionCatalog): Promise<void> {
  const program = new Command('covarec')
    .description('Recommendations from a ratings file. With no command, serves the page on this computer.')
    .version(version)
    .configureOutput({
      writeOut: writeStdout,
      outputError: (message, writeError) => writeError(escapeControls(message)),
    })
    .addHelpText(
      'after',
      formatExamples(
        'inspect ratings.csv',
        'recommend ratings.csv titles.csv > lists.csv',
        'evaluate ratings.csv --method covariance,popular',
        'help recommend',
      ),
    );
  for (const add of COMMANDS) add(program, catalog);

  const servesPage = args.length === 0 || args[0].startsWith('--port');
  try {
    await program.parseAsync(servesPage ? ['serve', ...args] : args, { from: 'user' });
  } catch (error) {
    if (!(error instanceof CovarecError)) throw error;
    if (error.code === 'AMBIGUOUS_FILE' && error.details)
      writeStderr(formatPreview(error.details as FileReport));
    if (error.note) error.message = formatNote(error.note);
    throw error;
  }
}
