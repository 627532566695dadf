import { type Command, Option } from 'commander';
import type { History, OptionCatalog, Recommendation } from '../../index.ts';
import { addFlags, appendValue, formatExamples, type Flags, parseValue, pickFlags } from '../flags.ts';
import { addModelInputs, getCallOptions } from '../input-flags.ts';
import { openModel } from '../inputs.ts';
import { printList, printLists } from '../lists.ts';
import { printNotes } from '../terminal.ts';

type RecommendFlags = Flags & {
  user?: string;
  history?: string[];
  visitor?: History;
  boughtTogether?: string[];
  trending?: boolean;
};

/** Says which items the model does not know, and fails if that is all of them. */
const reportUnknown =
  (history: History) =>
  (items: string[]): void => {
    const names = items.map((item) => JSON.stringify(item)).join(', ');
    if (history.every((entry) => items.includes(String(typeof entry === 'object' ? entry.item : entry))))
      throw new Error(`The model knows none of ${names}. Give item ids as they are in the ratings.`);
    printNotes(`Passed over what the model does not know: ${names}.`);
  };

async function recommend(files: string[], flags: RecommendFlags, catalog: OptionCatalog): Promise<void> {
  const { user, boughtTogether: cart, visitor = flags.history, trending } = flags;
  const model = await openModel(files, flags, catalog);
  const options = { ...pickFlags(flags, catalog.list), ...getCallOptions(flags) };
  const print = async (list: Promise<Recommendation[]>): Promise<void> =>
    printList(await list, { user: user ?? '' }, flags);
  if (user !== undefined) return print(model.recommend(user, options));
  if (visitor !== undefined)
    return print(model.recommendFor(visitor, { ...options, onUnknown: reportUnknown(visitor) }));
  if (cart) return print(model.boughtTogether(cart, { ...options, onUnknown: reportUnknown(cart) }));
  if (trending) return print(model.trending(options));
  return printLists(await model.recommendAll(options), flags);
}

export function addRecommend(program: Command, catalog: OptionCatalog): void {
  const askers = [
    new Option('--user <id>', 'List for this user alone'),
    new Option(
      '--history <item>',
      'List for a new visitor who has had this item (repeatable, oldest first)',
    ).argParser(appendValue),
    new Option('--visitor <json>', 'The same, as a list of { item, time, weight, event, rating }').argParser(
      (text) => parseValue(text, { type: 'structured' }),
    ),
    new Option(
      '--bought-together <item>',
      'List what completes a cart that holds this item (repeatable)',
    ).argParser(appendValue),
    new Option('--trending', 'List what sells now'),
  ];
  const command = program
    .command('recommend')
    .description("print every user's list, or one, as CSV: user,rank,item,score[,title]")
    .option('--json', 'Print JSON, with every id exact')
    .addHelpText(
      'after',
      formatExamples(
        'recommend ratings.csv titles.csv --count 20 > lists.csv',
        'recommend ratings.csv --user 42 --penalized-share 1',
        'recommend orders.csv --user 42 --include-seen',
        'recommend shop.covarec --history teapot --history kettle',
      ),
    )
    .action((files, flags) => recommend(files, flags, catalog));
  for (const [at, asker] of askers.entries())
    command.addOption(asker.conflicts(askers.slice(0, at).map((other) => other.attributeName())));
  addFlags(command, 'Lists:', catalog.list);
  addModelInputs(command, catalog);
}
