/** The options and the publishing step of `evaluate` with `published`. */
import { createOptionError } from '../notes.ts';
import { defineBoolean, extractOptions } from '../options.ts';
import type { Job } from '../runtime/job.ts';
import { decodeModel } from '../storage/decode.ts';
import { omitUndefined } from '../training/config.ts';
import { parseEvaluationConfig, type EvaluationConfig } from '../training/fold.ts';
import { saveModel, saveOptions } from './save.ts';

const { includeUsers: _includeUsers, ...policyOptions } = saveOptions;

export const publishedOptions = {
  published: defineBoolean({ default: false, help: 'Evaluate the file that save would write' }),
  ...policyOptions,
};

/** Like `parseEvaluationConfig`. With `published`, each fold's model is encoded as by `save`, and decoded again. */
export function parseCandidate(job: Job, rawOptions: object): EvaluationConfig {
  const [{ published, ...policy }, rest] = extractOptions(publishedOptions, rawOptions);
  const [option] = Object.keys(omitUndefined(policy));
  if (option && !published)
    throw createOptionError('BAD_OPTION', [
      { option },
      ' applies to a published file. Add ',
      { option: 'published' },
      ', or leave it out.',
    ]);
  const publish: EvaluationConfig['publish'] = async (job, model) => {
    const { bytes, notes } = await saveModel(job, model, policy);
    const file = await decodeModel(job, { name: 'The published file', size: bytes.length, chunks: [bytes] });
    // The remedy of a fallback is `includeUsers`, which an evaluation rejects.
    const findings = new Map(notes.map(({ message, params }) => [message, params.finding]));
    file.info.notes = file.info.notes.map((message) => findings.get(message) ?? message);
    return file;
  };
  return { ...parseEvaluationConfig(job, rest), publish: published ? publish : undefined };
}
