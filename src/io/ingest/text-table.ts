/** Interning of the titles and other texts in the log's rows. A staged row holds the codes of its texts. */
import { detachString } from '../cells/values.ts';
import { growArray } from './id-table.ts';

/** Assigns a code to each distinct (item, text) pair, from 1, in order of first occurrence. Code 0 means no cell. */
export class TextTable {
  readonly texts: string[] = [''];
  readonly items: number[] = [-1];
  /** Each item's first code, which for nearly all items is the only one, and its other codes by text. */
  private firstCodes: Int32Array = new Int32Array(1024);
  private readonly otherCodes = new Map<number, Map<string, number>>();

  internText(item: number, text: string): number {
    if (item >= this.firstCodes.length) this.firstCodes = growArray(this.firstCodes, item);
    const firstCode = this.firstCodes[item];
    if (firstCode > 0 && this.texts[firstCode] === text) return firstCode;
    const otherCode = this.otherCodes.get(item)?.get(text);
    if (otherCode !== undefined) return otherCode;
    const code = this.texts.push(detachString(text)) - 1;
    this.items.push(item);
    if (firstCode === 0) this.firstCodes[item] = code;
    else this.otherCodes.set(item, (this.otherCodes.get(item) ?? new Map()).set(this.texts[code], code));
    return code;
  }
}
