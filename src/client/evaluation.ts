import { CovarecError } from '../errors.ts';
import type { OptionValue } from '../types/common.ts';
import type { EvaluateListsOptions, Evaluation, GivenLists, ListsEvaluation } from '../types/evaluation.ts';
import type { Note } from '../types/note.ts';
import type { Ratings } from '../types/ratings.ts';
import type { CompareOptions, Comparison, EvaluateOptions, ResultOptions } from '../types/training.ts';
import { splitCallOptions } from './call-options.ts';
import { getSiblingHandle, isFile, locateFile, getRatingsRef } from './ratings.ts';
import { isRecord } from './records.ts';

/**
 * Holds out ratings, trains on the rest, and measures how well the model's lists find them.
 * @param ratings The data to split.
 * @param options The method and its hyperparameters, the split, and the options of the lists.
 */
export async function evaluate(ratings: Ratings, options?: EvaluateOptions): Promise<Evaluation> {
  const { connection, handle } = getRatingsRef(ratings);
  const [{ test, ...rest }, { onWarning, ...controls }] = splitCallOptions(options, 'onWarning');
  const onPartial = (note: unknown): void => onWarning?.(note as Note);
  const testHandle = getSiblingHandle(ratings, 'test', test);
  return connection.call('evaluate', [handle, testHandle, rest], { ...controls, onPartial });
}

/**
 * Checks a split without training. Returns a note if it can test only a small fraction of what it holds out, or if most
 * of a log's later users are new. The note's remedy is a split that works.
 * @param ratings The data to split.
 * @param options As for `evaluate`.
 */
export async function checkSplit(
  ratings: Ratings,
  options?: Omit<EvaluateOptions, 'onWarning'>,
): Promise<Note[]> {
  const { connection, handle } = getRatingsRef(ratings);
  const [{ test, ...rest }, controls] = splitCallOptions(options);
  return connection.call('checkSplit', [handle, getSiblingHandle(ratings, 'test', test), rest], controls);
}

/**
 * Measures how well any tool's lists find the ratings of a test set.
 * @param lists Each user's items, best first.
 * @param test The held-out ratings.
 * @param options The training data, the cutoff, and what counts as a hit.
 */
export async function evaluateLists(
  lists: GivenLists,
  test: Ratings,
  options?: EvaluateListsOptions,
): Promise<ListsEvaluation> {
  const ref = getRatingsRef(test, 'The test set');
  const [{ train, ...rest }, controls] = splitCallOptions(options);
  const trainHandle = getSiblingHandle(test, 'train', train);
  const sendCall = async (): Promise<ListsEvaluation> => {
    const source = isFile(lists) ? { file: await locateFile(lists) } : { lists };
    return ref.connection.call('evaluateLists', [source, ref.handle, trainHandle, rest], controls);
  };
  const call = ref.retainUntil(sendCall());
  return train ? getRatingsRef(train).retainUntil(call) : call;
}

/**
 * Evaluates several candidates on the same splits, and returns one result for each, in order, with its paired
 * `difference` from the first.
 * @param ratings The data to split.
 * @param candidates For each candidate: its method, hyperparameters and list options.
 * @param options The split, and options that all candidates share.
 */
export async function compare(
  ratings: Ratings,
  candidates: readonly Comparison['settings'][],
  options?: CompareOptions,
): Promise<Comparison[]> {
  const { connection, handle } = getRatingsRef(ratings);
  if (!Array.isArray(candidates) || !candidates.every(isRecord)) {
    const message = "The candidates must be a list of options, such as [{ method: 'popular' }].";
    throw new CovarecError('BAD_OPTION', message);
  }
  const [{ test, ...rest }, { onResult, onWarning, ...controls }] = splitCallOptions(
    options,
    'onResult',
    'onWarning',
  );
  const testHandle = getSiblingHandle(ratings, 'test', test);
  let resultCount = 0;
  const onPartial = (partial: unknown): void =>
    'code' in (partial as object)
      ? onWarning?.(partial as Note)
      : onResult?.(partial as Comparison, resultCount++);
  return connection.call('compare', [handle, testHandle, candidates, rest], { ...controls, onPartial });
}

/**
 * Evaluates each value of one option on the same splits, and returns one result for each, in order.
 * @param ratings The data to split.
 * @param option The name of a hyperparameter or of a list option.
 * @param values The values to try.
 * @param options As for `evaluate`, and `onResult`.
 */
export async function sweep(
  ratings: Ratings,
  option: keyof Comparison['settings'],
  values: readonly OptionValue[],
  options?: EvaluateOptions & ResultOptions,
): Promise<Comparison[]> {
  if (!Array.isArray(values)) throw new CovarecError('BAD_OPTION', 'The values to sweep must be a list.');
  const [
    { split, folds, testShare, cut, until, test, count, seed, cutoffs, perUser, ...settings },
    controls,
  ] = splitCallOptions(options, 'onResult', 'onWarning');
  const candidates = values.map((value) => ({ ...settings, [option]: value }));
  const splitOptions = { split, folds, testShare, cut, until, test, count, seed };
  return compare(ratings, candidates, { ...splitOptions, cutoffs, perUser, ...controls });
}
