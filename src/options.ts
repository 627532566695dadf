/** An option is declared once, by its owner. Validation, the command's flags and the page's controls read that. */
import * as v from 'valibot';
import { CovarecError, quoteText } from './errors.ts';
import { createOptionError, type MessageSegment } from './notes.ts';
import type { OptionInfo } from './types/common.ts';

export interface Option<T> {
  info: OptionInfo;
  schema: v.GenericSchema<unknown, T>;
  /** Completes "must be …". */
  expects: string;
}

export type OptionDeclarations = Record<string, Option<unknown>>;

/** The options' values after validation: `undefined` only where there is no default. */
export type OptionValues<D extends OptionDeclarations> = {
  [Name in keyof D]: D[Name] extends Option<infer T> ? T : never;
};

type Declaration<T> = { help: string; default?: T };
type Defaulted<D, T> = Option<D extends { default: unknown } ? T : T | undefined>;
type Range = { min?: number; max?: number };

function defineNumeric<D extends Declaration<number> & Range>(
  type: 'integer' | 'number',
  declaration: D,
): Defaulted<D, number> {
  const { min = -Infinity, max = Infinity } = declaration;
  const kind = type === 'integer' ? 'a whole number' : 'a number';
  const range = max < Infinity ? ` from ${min} to ${max}` : min > -Infinity ? ` of at least ${min}` : '';
  const schema = v.pipe(
    v.number(),
    type === 'integer' ? v.integer() : v.finite(),
    v.minValue(min),
    v.maxValue(max),
  );
  return { info: { type, ...declaration }, schema, expects: kind + range };
}

export const defineInteger = <D extends Declaration<number> & Range>(declaration: D): Defaulted<D, number> =>
  defineNumeric('integer', declaration);

export const defineNumber = <D extends Declaration<number> & Range>(declaration: D): Defaulted<D, number> =>
  defineNumeric('number', declaration);

export const defineBoolean = <D extends Declaration<boolean>>(declaration: D): Defaulted<D, boolean> => ({
  info: { type: 'boolean', ...declaration },
  schema: v.boolean(),
  expects: 'true or false',
});

export function defineChoice<const T extends string, D extends Declaration<NoInfer<T>>>(
  choices: readonly T[],
  declaration: D,
): Defaulted<D, T> {
  const expects = `one of ${choices.join(', ')}`;
  return { info: { type: 'choice', choices, ...declaration }, schema: v.picklist(choices), expects };
}

/** An option that is a list or an object. It has no default. */
export function defineStructured<T>(
  schema: v.GenericSchema<unknown, T>,
  expects: string,
  help: string,
): Option<T | undefined> {
  return { info: { type: 'structured', help }, schema, expects };
}

export const idSchema = v.pipe(v.union([v.string(), v.pipe(v.number(), v.finite())]), v.transform(String));

export const defineIdList = (help: string): Option<string[] | undefined> =>
  defineStructured(v.array(idSchema), 'a list of ids', help);

function describeValue(value: unknown): string {
  if (typeof value === 'string') return quoteText(value);
  if (typeof value !== 'object' || !value) return String(value);
  return Array.isArray(value) ? 'that list' : 'an object';
}

/** Returns `value` as the option's schema parses it, or throws BAD_OPTION. */
export function validateValue<T>(
  subject: MessageSegment,
  option: Pick<Option<T>, 'schema' | 'expects'>,
  value: unknown,
): T {
  const result = v.safeParse(option.schema, value);
  if (result.success) return result.output;
  throw createOptionError('BAD_OPTION', [
    subject,
    ` must be ${option.expects}, not ${describeValue(value)}.`,
  ]);
}

/** A caller's id of a user or an item, as a string. */
export const validateId = (role: 'user' | 'item', id: unknown): string =>
  validateValue(`The ${role}`, { schema: idSchema, expects: 'a string or a number' }, id);

/** Checks the options that `declarations` names and fills in their defaults. The others are returned as they are. */
export function extractOptions<D extends OptionDeclarations>(
  declarations: D,
  rawOptions: object,
): [OptionValues<D>, Record<string, unknown>] {
  const rest = new Map(Object.entries(rawOptions).filter(([, value]) => value !== undefined));
  const values = Object.entries(declarations).map(([name, option]) => {
    const value = rest.has(name)
      ? validateValue({ option: name }, option, rest.get(name))
      : option.info.default;
    rest.delete(name);
    return [name, value];
  });
  return [Object.fromEntries(values) as OptionValues<D>, Object.fromEntries(rest)];
}

/** Like `extractOptions`, but any other option is an error. */
export function resolveOptions<D extends OptionDeclarations>(
  declarations: D,
  rawOptions: object,
): OptionValues<D> {
  const [values, rest] = extractOptions(declarations, rawOptions);
  const [unknownName] = Object.keys(rest);
  if (unknownName === undefined) return values;
  const names = Object.keys(declarations).join(', ') || 'none';
  throw new CovarecError(
    'BAD_OPTION',
    `There is no option ${quoteText(unknownName)} here. The options are: ${names}.`,
  );
}

export const describeDeclarations = (declarations: OptionDeclarations): Record<string, OptionInfo> =>
  Object.fromEntries(Object.entries(declarations).map(([name, option]) => [name, option.info]));
