import { expect, test } from 'vitest';
import { tokenizePhrases, tokenize } from '../../../src/data/catalog/tokenize.ts';

test('a text has the same words alone as beside another script', () => {
  for (let code = 0; code < 0x2100; code++) {
    const text = `One${String.fromCharCode(code)}two`;
    expect([...tokenize(text), 'чай'], text).toEqual(tokenize(`${text} чай`));
  }
});

test('punctuation separates phrases, and markup does not', () => {
  expect(tokenizePhrases("Salt &amp; <b>Pepper</b> Mill, Cook's Oak - 2 Pack")).toEqual([
    ['salt', 'pepper', 'mill'],
    ['cook', 'oak'],
    ['2', 'pack'],
  ]);
});
