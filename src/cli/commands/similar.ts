import type { Command } from 'commander';
import type { OptionCatalog } from '../../index.ts';
import { addFlags, formatExamples, type Flags, pickFlags } from '../flags.ts';
import { addModelInputs, getCallOptions } from '../input-flags.ts';
import { openModel } from '../inputs.ts';
import { printList, printLists } from '../lists.ts';

export function addSimilar(program: Command, catalog: OptionCatalog): void {
  const filters = catalog.similar;
  const command = program
    .command('similar')
    .description("print every item's similar items as CSV: item,rank,similar,score[,title]")
    .option('--item <id>', 'List for this item alone')
    .option('--json', 'Print JSON, with every id exact')
    .addHelpText(
      'after',
      formatExamples(
        'similar ratings.csv titles.csv > similar.csv',
        'similar shop.covarec --item teapot --count 5',
      ),
    )
    .action(async (files: string[], flags: Flags & { item?: string }) => {
      const { item } = flags;
      const model = await openModel(files, flags, catalog);
      const options = { ...pickFlags(flags, filters), ...getCallOptions(flags) };
      if (item === undefined) return printLists(await model.similarItemsAll(options), flags);
      return printList(await model.similarItems(item, options), { item }, flags);
    });
  addFlags(command, 'Lists:', filters);
  addModelInputs(command, catalog);
}
