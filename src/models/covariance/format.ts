import * as v from 'valibot';
import type { Format } from '../format.ts';
import { flag, matrix, requireRank, real, vector, integer } from '../schema.ts';
import { openCovarianceItem, type CovarianceItemModel } from './item-scorer.ts';
import { openCovarianceUser, type CovarianceUserModel } from './user-scorer.ts';

const userScaling = v.optional(real(0, 1));
const scales = (items: number): v.GenericSchema => v.optional(vector(items, Float32Array, 1e-9, 1e9));

export const covarianceItem: Format<CovarianceItemModel> = {
  schema({ shared }, { items, users }) {
    const rank = requireRank(shared.gram);
    return {
      numbers: { offsetPerItem: real(0, 1), nonNegative: flag, userScaling },
      shared: { gram: matrix(rank, rank) },
      perItem: { coordinates: matrix(items, rank), solutions: matrix(items, rank), scales: scales(items) },
      perUser: { basis: matrix(users, rank) },
    };
  },
  storedKeys: {
    offsetPerItem: 'offsetPerItem',
    nonNegative: 'nonNegative',
    userScaling: 'userScaling',
    gram: 'gram',
    coordinates: 'coordinates',
    solutions: 'solutions',
    scales: 'scales',
    basis: 'basis',
  },
  publicTensors: { gram: 'aggregate', coordinates: 'vectors', solutions: 'vectors', scales: 'totals' },
  open: openCovarianceItem,
};

export const covarianceUser: Format<CovarianceUserModel> = {
  schema({ shared, perUser }, { items, users }) {
    const rank = requireRank(shared.center);
    const { neighborCenters } = perUser ?? shared;
    const optional = (rows = 0): v.GenericSchema => v.optional(matrix(rows, rank));
    const groups = optional(shared.neighborCenters?.rows);
    return {
      numbers: {
        knownWeight: real(0, 1),
        neighbors: neighborCenters ? integer(1, neighborCenters.rows) : integer(0, 10_000),
        nonNegative: flag,
        userScaling,
      },
      shared: {
        center: matrix(1, rank),
        popularity: v.optional(matrix(1, rank + 1)),
        reducedGram: optional(rank),
        coordinates: groups,
        neighborCenters: groups,
      },
      perItem: {
        basis: matrix(items, rank),
        offsets: vector(items),
        reduced: optional(items),
        scales: scales(items),
      },
      perUser: {
        solutions: optional(users),
        coordinates: optional(users),
        neighborCenters: optional(users),
        centers: optional(users),
      },
    };
  },
  storedKeys: {
    knownWeight: 'knownWeight',
    neighbors: 'neighbors',
    nonNegative: 'nonNegative',
    userScaling: 'userScaling',
    center: 'center',
    popularity: 'popularity',
    reducedGram: 'reducedGram',
    coordinates: 'coordinates',
    neighborCenters: 'lent',
    basis: 'basis',
    offsets: 'offsets',
    reduced: 'reduced',
    scales: 'scales',
    solutions: 'solutions',
    centers: 'centers',
  },
  publicTensors: {
    center: 'aggregate',
    popularity: 'aggregate',
    reducedGram: 'aggregate',
    coordinates: 'aggregate',
    neighborCenters: 'aggregate',
    basis: 'vectors',
    offsets: 'totals',
    reduced: 'vectors',
    scales: 'totals',
  },
  open: openCovarianceUser,
};
