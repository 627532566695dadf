import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { format } from 'prettier';
import { ROOT } from './cache.ts';

export function markdown(header: string[], rows: string[][]): string {
  return [header, header.map(() => '---'), ...rows].map((cells) => `| ${cells.join(' | ')} |`).join('\n');
}

/** Rewrites what lies between `<!-- name -->` and `<!-- /name -->` in a page under docs/. */
export async function rewriteSection(
  page: string,
  name: string,
  rewrite: (earlier: string) => string,
): Promise<void> {
  const filepath = join(ROOT, 'docs', page);
  const text = readFileSync(filepath, 'utf8').replace(
    new RegExp(`<!-- ${name} -->(.*?)<!-- /${name} -->`, 's'),
    (_, earlier: string) => `<!-- ${name} -->\n\n${rewrite(earlier.trim())}\n\n<!-- /${name} -->`,
  );
  writeFileSync(filepath, await format(text, { filepath }));
}

export interface Table {
  header: string[];
  /** How many leading cells say which row a row is. */
  keys: number;
}

/** Puts rows into a page's table, each in the place of its earlier self. The page is the only record of the others. */
export function updateTable(
  page: string,
  name: string,
  { header, keys }: Table,
  rows: string[][],
): Promise<void> {
  return rewriteSection(page, name, (text) => {
    const [head, , ...earlier] = text.split('\n').map((line) =>
      line
        .split('|')
        .slice(1, -1)
        .map((cell) => cell.trim()),
    );
    const all = [...(String(head) === String(header) ? earlier : []), ...rows];
    const latest = [...new Map(all.map((cells) => [String(cells.slice(0, keys)), cells])).values()];
    const place = ([first]: string[]): number => all.findIndex((cells) => cells[0] === first);
    return markdown(
      header,
      latest.sort((a, b) => place(a) - place(b)),
    );
  });
}
