import type { Catalog } from '../data/dataset.ts';
import { scorePairs } from '../linalg/scores/score-pairs.ts';
import type { Scope } from '../runtime/scope.ts';
import type { OpenedScorer, ServedItems, ServingContext } from './contract.ts';
import type { Fitted } from './fitted.ts';

/** Opens `fitted` and its members with the formats of `scope.engine`. */
export function openScorer(
  scope: Scope,
  fitted: Fitted,
  raterCounts: Uint32Array,
  catalog?: Catalog,
  servedItems?: ServedItems,
): OpenedScorer {
  const members: OpenedScorer[] = [];
  const context: ServingContext = {
    scope,
    raterCounts,
    catalog,
    servedItems,
    openMember(member) {
      const scorer = openScorer(scope, member, raterCounts, catalog);
      members.push(scorer);
      return scorer;
    },
  };
  const definition = scope.engine.formats[fitted.format].open(fitted, context);
  return {
    ...definition,
    scorePairs: (job, queries, candidates) =>
      job.withChildScope(async (job) =>
        scorePairs(job, await definition.computeScores(job, queries), candidates),
      ),
    fitted,
    context,
    members,
  };
}
