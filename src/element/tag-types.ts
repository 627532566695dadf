/** The tag's types in frameworks' templates. They name no framework, since a consumer has one at most. */
import type { CovarecList, ListEvents } from './list.ts';
import type { ListSettings } from './settings.ts';

type Kebab<Name> = Name extends `${infer First}${infer Rest}`
  ? `${First extends Lowercase<First> ? '' : '-'}${Lowercase<First>}${Kebab<Rest>}`
  : '';

type Listener<Type extends keyof ListEvents> = (event: ListEvents[Type]) => void;

/**
 * React drops an array or an object that it renders on a server, so the bare tag takes those as JSON, and only under
 * their attributes' names. The component in `covarec/react` takes them as they are.
 */
export type ReactTag = {
  [Name in keyof ListSettings as Kebab<Name>]: Exclude<ListSettings[Name], object>;
} & {
  [Name in keyof ListSettings as Name extends Kebab<Name> ? never : Name]: never;
} & { [Type in keyof ListEvents as `on${Type}`]?: Listener<Type> } & Record<string, unknown>;

/** `@covarec-load` is `onCovarecLoad`. */
type VueListeners = {
  [
    Type in keyof ListEvents as Type extends `covarec-${infer Name}` ? `onCovarec${Capitalize<Name>}` : never
  ]?: Listener<Type>;
};

export type VueTag = new () => CovarecList & {
  $props: ListSettings & Partial<Pick<CovarecList, 'renderItem'>> & VueListeners & Record<string, unknown>;
};
