/** A tokenizer for any script. */

/** Scripts that put no spaces between words, or that join particles to them. */
const UNSPACED =
  '\\p{scx=Han}\\p{scx=Hiragana}\\p{scx=Katakana}\\p{sc=Hangul}\\p{sc=Thai}\\p{sc=Lao}\\p{sc=Khmer}\\p{sc=Myanmar}';
const LETTER = '[\\p{L}\\p{N}\\p{M}]';
const RUN = `((?:(?=${LETTER})[${UNSPACED}])+)|(?:(?![${UNSPACED}])${LETTER})+`;
/** Compiling it takes longer than reading a whole catalog in Latin letters, so it is compiled on first use. */
let runPattern: RegExp | undefined;
const NOT_LATIN = /[^\s -ɏ\u2000-\u206f€]/;
const LATIN_RUN = /[a-z\dß-öø-ɏ]+/g;
const MARKUP = /<[^<>]*>|&#?\w+;|['’]s\b|['’]/g;
/** Anything but ASCII, or a character that markup starts with. */
const NEEDS_NORMALIZING = /[^ -%(-;=-~]/;
const PHRASE_BOUNDARY = /[(),:;|/–—]| - /;
const STOP_WORDS = new Set(
  'a an and are as at be by for from has in is it its of on or that the this to with'.split(' '),
);

/** The rest of a longer text is not read. */
const MAX_CHARACTERS = 2000;

/** In lower case, without markup. */
function normalizeText(text: string): string {
  const prefix = text.slice(0, MAX_CHARACTERS);
  if (!NEEDS_NORMALIZING.test(prefix)) return prefix.toLowerCase();
  return prefix
    .normalize('NFKC')
    .toLowerCase()
    .replace(MARKUP, (match) => (match.length > 2 ? ' ' : ''));
}

/** Where a script has no spaces, the tokens are character bigrams. */
function splitWords(normalized: string): string[] {
  if (!NOT_LATIN.test(normalized))
    return (normalized.match(LATIN_RUN) ?? []).filter((word) => !STOP_WORDS.has(word));
  const words = [];
  for (const [word, unspaced] of normalized.matchAll((runPattern ??= new RegExp(RUN, 'gu')))) {
    const characters = unspaced ? [...word] : [];
    for (let index = 1; index < characters.length; index++)
      words.push(characters[index - 1] + characters[index]);
    if (characters.length < 2 && !STOP_WORDS.has(word)) words.push(word);
  }
  return words;
}

export const tokenize = (text: string): string[] => splitWords(normalizeText(text));

/** The same tokens, grouped into phrases at punctuation. */
export const tokenizePhrases = (text: string): string[][] =>
  normalizeText(text).split(PHRASE_BOUNDARY).map(splitWords);

/** A minimal plural stemmer: "lamps" is "lamp". */
export const stemWord = (word: string): string =>
  word.length > 3 && word.endsWith('s') && !word.endsWith('ss') ? word.slice(0, -1) : word;
