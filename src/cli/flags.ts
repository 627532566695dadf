import { type Command, InvalidArgumentError, Option } from 'commander';
import type { OptionCatalog, OptionInfo } from '../index.ts';

/** What commander parsed, under the library's own option names. */
export type Flags = Record<string, unknown>;
export type FlagDeclarations = Record<string, OptionInfo>;

/** Options that hold ids, which may contain any separator, so the flag is repeated. */
const REPEATED = new Set(['exclude', 'only', 'category', 'ignoreItems', 'attributes']);

export const toFlag = (name: string): string =>
  `--${name.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`)}`;

export const appendValue = (value: string, earlier: string[] = []): string[] => [...earlier, value];

export const formatExamples = (...lines: string[]): string =>
  `\nExamples:\n${lines.map((line) => `  covarec ${line}`).join('\n')}`;

/** The flags that were given, of those declared. */
export function pickFlags(flags: Flags, ...declared: object[]): Flags {
  return Object.fromEntries(Object.entries(flags).filter(([name]) => declared.some((set) => name in set)));
}

/** Only the type is settled here: the library checks ranges and choices. */
export function parseValue(text: string, { type }: Pick<OptionInfo, 'type'>): unknown {
  if (type === 'choice') return text;
  if (type === 'integer' || type === 'number') {
    if (text.trim() === '' || !Number.isFinite(Number(text)))
      throw new InvalidArgumentError('Give a number.');
    return Number(text);
  }
  try {
    return JSON.parse(text);
  } catch {
    throw new InvalidArgumentError(type === 'boolean' ? 'Give true or false.' : 'Give JSON.');
  }
}

function describeFlag({ help, choices, default: fallback }: OptionInfo): string {
  const facts = [choices?.join(', '), fallback === undefined ? undefined : `default: ${fallback}`];
  return facts.some(Boolean) ? `${help} (${facts.filter(Boolean).join('; ')})` : help;
}

function toOptions(name: string, info: OptionInfo): Option[] {
  const flag = toFlag(name);
  if (REPEATED.has(name))
    return [new Option(`${flag} <text>`, `${info.help} (repeatable)`).argParser(appendValue)];
  if (info.type === 'boolean') {
    const off = new Option(flag.replace('--', '--no-'), `The opposite of ${flag}`);
    return [new Option(flag, describeFlag(info)), off.hideHelp(info.default === false)];
  }
  const placeholder = { integer: 'n', number: 'x', choice: 'name', structured: 'json' }[info.type];
  return [
    new Option(`${flag} <${placeholder}>`, describeFlag(info)).argParser((text) => parseValue(text, info)),
  ];
}

/** Adds a flag for each declared option that the command does not have yet. */
export function addFlags(command: Command, heading: string, declared: FlagDeclarations): void {
  const taken = new Set(command.options.map((option) => option.attributeName()));
  for (const [name, info] of Object.entries(declared)) {
    if (taken.has(name)) continue;
    for (const option of toOptions(name, info)) command.addOption(option.helpGroup(heading));
  }
}

/** Every option of `train`. One that several methods declare becomes one flag, with each one's meaning and default. */
export function getModelOptions({ methods, train }: OptionCatalog): FlagDeclarations {
  const declared: FlagDeclarations = { ...train };
  for (const name of new Set(methods.flatMap(({ options }) => Object.keys(options)))) {
    const uses = methods.flatMap(({ name: method, options }) =>
      name in options ? { method, ...options[name] } : [],
    );
    const meanings = [...new Set(uses.map(({ help }) => help))].map((meaning) => {
      const owners = uses
        .filter(({ help }) => help === meaning)
        .map((use) => (use.default === undefined ? use.method : `${use.method}: ${use.default}`));
      return `${meaning} [${owners.join(', ')}]`;
    });
    declared[name] ??= { type: uses[0].type, choices: uses[0].choices, help: meanings.join('. ') };
  }
  return declared;
}
