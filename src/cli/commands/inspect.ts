import type { Command } from 'commander';
import type { FileReport, Summary } from '../../index.ts';
import { formatExamples, type Flags } from '../flags.ts';
import { addInputs } from '../input-flags.ts';
import { openRatings } from '../inputs.ts';
import { escapeLine, printText, printJson, formatTable } from '../terminal.ts';

const PREVIEW = { rows: 5, columns: 8, characters: 28 };

const truncateCell = (cell: string): string =>
  cell.length > PREVIEW.characters ? `${cell.slice(0, PREVIEW.characters - 1)}…` : cell;

/** A file's first rows, under what each column was taken for. */
export function formatPreview({ columns, header, preview }: FileReport): string {
  const rows = [
    columns.map(({ role }, place) => `${place + 1}: ${role ?? '-'}`),
    ...(header ? [columns.map(({ name }) => name)] : []),
    ...preview.slice(0, PREVIEW.rows),
  ];
  return formatTable(rows.map((row) => ['', ...row.slice(0, PREVIEW.columns).map(truncateCell)]));
}

function describeFile(file: FileReport): string {
  const name = escapeLine(file.name);
  if (file.use === 'ignored') return `${name}: not used\n`;
  const form = [
    file.layout === 'rows' ? file.use : file.layout === 'grid' ? `a grid of ${file.use}` : file.layout,
    file.delimiter && `separated by ${JSON.stringify(file.delimiter)}`,
    file.header ? 'with a header' : 'with no header',
  ];
  const problems = file.problems.map(({ action, count, reason, lines }) => {
    const where = lines.length ? ` (line ${lines.join(', ')}${count > lines.length ? ', …' : ''})` : '';
    return `  ${count} ${action}: ${escapeLine(reason)}${where}\n`;
  });
  return `${name}: ${form.filter(Boolean).join(', ')}\n${formatPreview(file)}${problems.join('')}`;
}

function describeSummary(summary: Summary): string {
  const { users, items, ratings, kind, min, max, skipped, duplicates } = summary;
  const extras = {
    unrated: summary.unrated,
    'guest orders': summary.guestOrders,
    'catalog items': summary.catalogItems,
  };
  const count = (n: number): string => n.toLocaleString('en-US');
  return formatTable([
    ['users', count(users)],
    ['items', count(items)],
    [kind, kind === 'events' ? count(ratings) : `${count(ratings)}, from ${min} to ${max}`],
    ...Object.entries(extras).flatMap(([name, n]) => (n > 0 ? [[name, count(n)]] : [])),
    ['skipped', count(skipped)],
    ['duplicates', count(duplicates)],
  ]);
}

export function addInspect(program: Command): void {
  const command = program
    .command('inspect')
    .description('show how the files were read')
    .option('--json', 'Print the summary as JSON')
    .addHelpText(
      'after',
      formatExamples(
        'inspect ml-latest-small.zip',
        'inspect orders.csv --columns item=StockCode,order=InvoiceNo',
      ),
    )
    .action(async (files: string[], flags: Flags) => {
      const { summary, files: reports } = await openRatings(files, flags);
      if (flags.json) return printJson(summary);
      return printText([...reports.map(describeFile), describeSummary(summary)].join('\n'));
    });
  addInputs(command);
}
