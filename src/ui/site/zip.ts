import { strToU8, zipSync } from 'fflate';
import elementFiles from 'virtual:element-files';
import type { RuleOptions } from '../../index.ts';
import {
  markupOf,
  MODEL_FILE,
  type PageName,
  PAGES,
  placements,
  snippetOf,
  type Visit,
} from './placements.ts';
import frame from './template/page.html?raw';
import readme from './template/README.txt?raw';
import style from './template/site.css?raw';
import script from './template/site.js?raw';

const FILE_NAMES: Record<PageName, string> = {
  home: 'index.html',
  product: 'product.html',
  cart: 'cart.html',
};

const filled = (template: string, values: Record<string, string>): string =>
  template.replace(/\{\{(\w+)\}\}/g, (_, name: string) => values[name]);

/** All that a static host needs: the model, the element, and three pages that use them. */
export function siteZip(model: Uint8Array, example: Visit, rules: RuleOptions): Uint8Array<ArrayBuffer> {
  const names = Object.keys(PAGES) as PageName[];
  const pages = names.map((page) => {
    const lists = placements(page, example, rules).map(markupOf).join('\n');
    return [FILE_NAMES[page], filled(frame, { page, title: PAGES[page], lists })];
  });
  const snippets = names.map((page) => `${PAGES[page]}:\n\n${snippetOf(placements(page, example, rules))}`);
  const texts: Record<string, string> = {
    ...Object.fromEntries(pages),
    ...elementFiles,
    'site.js': script,
    'site.css': style,
    'README.txt': filled(readme, { snippets: snippets.join('\n\n') }),
  };
  const files = Object.fromEntries(Object.entries(texts).map(([name, text]) => [name, strToU8(text)]));
  // The model is compressed already.
  return zipSync({ ...files, [MODEL_FILE]: [model, { level: 0 }] }) as Uint8Array<ArrayBuffer>;
}
