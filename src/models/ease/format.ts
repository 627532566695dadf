/** EASE's dense inverse memorizes histories, so neither format has public tensors. It is published as sparse weights. */
import * as v from 'valibot';
import type { Format } from '../format.ts';
import { assertValid, matrix, sparse, vector } from '../schema.ts';
import { openEaseItems, openEaseUsers, type EaseItemsModel, type EaseUsersModel } from './scorer.ts';

export const easeItems: Format<EaseItemsModel> = {
  schema({ shared }, { items, users }) {
    const size = shared.headItems.indices.length;
    return {
      shared: {
        inverse: matrix(size, size),
        scales: vector(size),
        headItems: sparse(1, items, false),
        tailItems: v.optional(sparse(items, users)),
      },
      perUser: { byUser: v.optional(sparse(users, items, false)) },
    };
  },
  storedKeys: {
    inverse: 'inverse',
    scales: 'scales',
    headItems: 'kept',
    tailItems: 'rare',
    byUser: 'byUser',
  },
  open: openEaseItems,
};

export const easeUsers: Format<EaseUsersModel> = {
  schema(_, { items, users }) {
    assertValid(users > 0, 'the number of users');
    return {
      shared: { byItem: sparse(items, users, false) },
      perItem: { inputs: vector(items), leverages: vector(items), scales: vector(items) },
      perUser: { inverse: matrix(users, users), inverseUserWeights: vector(users) },
    };
  },
  storedKeys: {
    byItem: 'byItem',
    inputs: 'inputs',
    leverages: 'leverages',
    scales: 'scales',
    inverse: 'inverse',
    inverseUserWeights: 'slack',
  },
  open: openEaseUsers,
};
