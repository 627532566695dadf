// The tables of docs/speed.md. Targets and verdicts are for the terminal alone.
import { amount, describeMeasure, labelOf } from './format.ts';
import { rewriteSection, type Table, updateTable } from './markdown.ts';
import type { Line, Recorded, TableName } from './result.ts';

const PAGE = 'speed.md';
const PLACES = ['Node', 'Chromium'];

const TABLES: Record<TableName, Table> = {
  default: {
    header: ['Data', 'Tool', 'Reading', 'Training', "Everyone's top 20", 'All three', 'Saving', 'NDCG@20, %'],
    keys: 2,
  },
  peers: { header: ['Work', 'Data', ...PLACES, 'Peer', 'Accuracy (peer)'], keys: 2 },
  budgets: { header: ['Work', 'Data', 'Where', 'Measured', 'Note'], keys: 3 },
};

function peersLine(result: Recorded, all: Recorded[]): string[] {
  const { work, size, peer, accuracy = '' } = result;
  const measureIn = (place: string): string =>
    all
      .filter((other) => other.work === work && other.size === size && other.where === place)
      .map(describeMeasure)[0] ?? '';
  const both = peer!.accuracy ? `${accuracy} (${peer!.accuracy})` : accuracy;
  return [work, labelOf(size), ...PLACES.map(measureIn), `${peer!.name}: ${amount(peer!.ms, 'ms')}`, both];
}

function linesOf(results: Recorded[]): Line[] {
  return results.flatMap((result) => {
    const { table, work, size, where, value, unit, accuracy = '' } = result;
    if (table === 'budgets')
      return { table, cells: [work, labelOf(size), where, amount(value, unit), accuracy] };
    return table && PLACES.includes(where) ? { table, cells: peersLine(result, results) } : [];
  });
}

/** A partial run replaces only the lines that it measured. */
export async function writeDocs(
  machine: string,
  results: Recorded[],
  given: Line[],
  partial: boolean,
): Promise<void> {
  const lines = [...given, ...linesOf(results)];
  await rewriteSection(PAGE, 'machine', () => machine);
  for (const [name, table] of Object.entries(TABLES)) {
    if (!partial) await rewriteSection(PAGE, name, () => '');
    await updateTable(
      PAGE,
      name,
      table,
      lines.filter((line) => line.table === name).map(({ cells }) => cells),
    );
  }
}
