/** One way to resolve a note or an error. The library, the page and the command each format it in their own terms. */
export interface Remedy {
  /** The condition under which it applies. It completes "If …". */
  when?: string;
  /** The options to set, with their values. */
  options?: Record<string, unknown>;
  /** An option whose value the user must choose. */
  ask?: 'columns' | 'missing' | 'encoding' | 'eventWeights' | 'minRaters';
}

/** Literal text of a message, or the name of an option that it mentions. */
export type MessageSegment = string | { option: string };

/** A diagnostic. Programs should use `code` and `params`, because the wording of `message` may change. */
export interface Note {
  code: string;
  /** `finding` is the message without its `remedies`. `segments` is the finding, split at the names of options. */
  params: { finding?: string; remedies?: Remedy[]; segments?: MessageSegment[] } & Record<string, unknown>;
  message: string;
}

/** Says how to set `option` to `value`, or to choose a value if there is none. It starts with a lowercase verb. */
export type Wording = (option: string, value?: unknown) => string;
