import type { Format } from '../../format.ts';
import { matrix, requireRank, real, integer } from '../../schema.ts';
import { openLeastSquares, type LeastSquaresModel } from './scorer.ts';

export const leastSquares: Format<LeastSquaresModel> = {
  schema({ shared }, { items, users }) {
    const rank = requireRank(shared.gram);
    return {
      numbers: {
        confidence: real(0),
        weighting: integer(0, 2),
        typicalCount: real(Number.MIN_VALUE, Number.MAX_VALUE),
        ridge: real(0),
        ridgePerEntry: real(0),
      },
      shared: { gram: matrix(rank, rank) },
      perItem: { factors: matrix(items, rank) },
      perUser: { factors: matrix(users, rank) },
    };
  },
  storedKeys: {
    confidence: 'confidence',
    weighting: 'weighting',
    typicalCount: 'typicalCount',
    ridge: 'ridge',
    ridgePerEntry: 'ridgePerEntry',
    gram: 'gram',
    factors: 'factors',
  },
  publicTensors: { gram: 'aggregate', factors: 'vectors' },
  open: openLeastSquares,
};
