import * as v from 'valibot';
import { models } from '../../models/models.ts';
import { defineChoice, defineStructured } from '../../options.ts';
import { defineMethod, type Method, type MethodOptions } from '../../models/contract.ts';

const MAX_MEMBERS = 32;

export const memberMethods: Record<string, Method> = Object.fromEntries(
  Object.entries(models).filter(([, method]) => method.predictsRatings),
);
const memberMethod = defineChoice(Object.keys(memberMethods), { help: 'The method of a member' });

export const ensemble = defineMethod({
  label: 'Ensemble',
  help: "Wu's ensemble: several matrix factorizations, blended. The most accurate way to predict ratings.",
  predictsRatings: true,
  options: {
    members: defineStructured(
      v.pipe(
        v.array(v.looseObject({ method: memberMethod.schema })),
        v.minLength(1),
        v.maxLength(MAX_MEMBERS),
      ),
      `a list of 1 to ${MAX_MEMBERS} objects, each with a method (${memberMethod.expects}) and its options`,
      'The models to blend, each a method with its options',
    ),
  },
});

export type Options = MethodOptions<typeof ensemble>;
