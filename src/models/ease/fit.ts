/**
 * Steck's EASE. Over item-to-item weights B with a zero diagonal, it minimizes ‖R^½(X − XB)‖² + ‖Λ^½B‖², which gives
 *
 *     B = I − P/diag P,   P = (XᵀRX + Λ)⁻¹
 *
 * R and Λ are diagonal: I and λI in the paper. With fewer users than items, Woodbury's identity gives the same B from
 *
 *     K = (XΛ⁻¹Xᵀ + R⁻¹)⁻¹,   Bᵢⱼ = xᵢᵀKxⱼ / λᵢ(1 − hⱼ),   hⱼ = xⱼᵀKxⱼ / λⱼ
 */
import type { RatingMatrix } from '../../data/dataset.ts';
import { CovarecError } from '../../errors.ts';
import { invertNegated, computeLowerGram, computeQuadraticForms } from '../../linalg/inverse.ts';
import { countEntries, getRowLength, createSparseRow, type Dense, type Sparse } from '../../linalg/matrix.ts';
import { gatherSparseRows, findLongestRows } from '../../linalg/sparse-rows.ts';
import { transpose } from '../../linalg/transpose.ts';
import type { Job } from '../../runtime/job.ts';
import type { GetSearchSpaces, Fit } from '../contract.ts';
import { requireMemory, roundDefault, getDataShape, type DataShape } from '../shared/data-shape.ts';
import { computeLengthPowers, fitRidgeWeights } from '../shared/item-weights/ridge.ts';
import { mapVector } from '../shared/vectors.ts';
import type { Options } from './options.ts';
import type { EaseItemsModel, EaseUsersModel } from './scorer.ts';

const PUBLISHED_NEIGHBORS = 150;

const getDefaultRegularization = ({ users }: DataShape): number => 3 * Math.sqrt(users);

/** X, with the diagonals of R and Λ. */
interface EaseProblem extends Pick<RatingMatrix, 'byUser' | 'byItem'> {
  userWeights: Float32Array;
  ridges: Float32Array;
}

const createInstabilityError = (): CovarecError =>
  new CovarecError(
    'DIVERGED',
    'The regularization is too small for this data: rounding errors outweigh it. Raise it.',
  );

/** −(S diag(weights) Sᵀ + diag(ridges))⁻¹. */
async function computeNegatedInverse(
  job: Job,
  matrix: Sparse,
  transposed: Sparse,
  weights: Float32Array,
  ridges: Float32Array,
): Promise<Dense> {
  job.reportProgress('Counting pairs', 0);
  const gram = await computeLowerGram(job, matrix, transposed, weights, ridges);
  if (!(await job.withChildScope((job) => invertNegated(job, gram), 0.15, 1))) throw createInstabilityError();
  return gram;
}

async function fitDual(job: Job, problem: EaseProblem): Promise<EaseUsersModel> {
  const { byUser, byItem, userWeights, ridges } = problem;
  const inverseUserWeights = mapVector(job, userWeights, (weight) => 1 / weight);
  const inverseRidges = mapVector(job, ridges, (ridge) => 1 / ridge);
  const inverse = await computeNegatedInverse(job, byUser, byItem, inverseRidges, inverseUserWeights);
  const leverages = await computeQuadraticForms(job, byItem, inverse);
  leverages.set(leverages.map((quadraticForm, item) => -quadraticForm / ridges[item]));
  if (leverages.some((leverage) => !(leverage < 0.9999))) throw createInstabilityError();
  const inputs = mapVector(job, ridges, (ridge) => -1 / ridge);
  const scales = mapVector(job, leverages, (leverage) => 1 / (1 - leverage));
  return {
    format: 'easeUsers',
    numbers: {},
    shared: { byItem },
    perItem: { inputs, leverages, scales },
    perUser: { inverse, inverseUserWeights },
  };
}

/**
 * Input weights for the items outside `headItems`. With K approximated by its diagonal, such an item's weights are the
 * sum of its raters' histories, each divided by λ + the length of that history + the item's other raters.
 */
function computeTailWeights(job: Job, problem: EaseProblem, headItems: Uint32Array): Sparse {
  const { byUser, byItem, userWeights, ridges } = problem;
  const headSet = new Set(headItems);
  const tailRows = Array.from(ridges, (_, item) => (headSet.has(item) ? -1 : item));
  const tailItems = gatherSparseRows(job, byItem, tailRows);
  const values = job.array(Float32Array, countEntries(tailItems));
  for (let item = 0; item < tailItems.rows; item++) {
    for (let entry = tailItems.rowOffsets[item]; entry < tailItems.rowOffsets[item + 1]; entry++) {
      const user = tailItems.indices[entry];
      values[entry] =
        1 /
        (ridges[item] / userWeights[user] + getRowLength(byUser, user) + getRowLength(tailItems, item) - 1);
    }
  }
  return { ...tailItems, values };
}

async function fitPrimal(job: Job, problem: EaseProblem, size: number): Promise<EaseItemsModel> {
  const headItems = findLongestRows(problem.byItem, size);
  const coversAllItems = size === problem.byItem.rows;
  const byItem = coversAllItems ? problem.byItem : gatherSparseRows(job, problem.byItem, headItems);
  const byUser = coversAllItems ? problem.byUser : await transpose(job, byItem);
  const ridges = Float32Array.from(headItems, (item) => problem.ridges[item]);
  const inverse = await computeNegatedInverse(job, byItem, byUser, problem.userWeights, ridges);
  const scales = job.array(Float32Array, size);
  for (let k = 0; k < size; k++) {
    scales[k] = -1 / inverse.data[k * inverse.stride + k];
    inverse.data[k * inverse.stride + k] = 0;
  }
  const hasTail = countEntries(byItem) < countEntries(problem.byItem);
  const tailItems = hasTail ? computeTailWeights(job, problem, headItems) : undefined;
  return {
    format: 'easeItems',
    numbers: {},
    shared: { inverse, scales, headItems: createSparseRow(job, problem.byItem.rows, headItems), tailItems },
    perItem: {},
    perUser: { byUser: tailItems && problem.byUser },
  };
}

export const fit: Fit<Options> = async (job, { matrix: ratings }, options, context) => {
  const { userDamping, itemDamping, maxItems } = options;
  const shape = getDataShape(ratings);
  const regularization = options.regularization ?? getDefaultRegularization(shape);
  const chosen = { regularization };
  // Not every weight of the full inverse may be published, and deleting some invalidates the rest, so solve for sparse ones.
  if (context.privacy) {
    const settings = {
      neighbors: PUBLISHED_NEIGHBORS,
      userDamping,
      penalties: [{ regularization, itemDamping }],
    };
    return { fitted: (await fitRidgeWeights(job, ratings, settings, context))[0], chosen };
  }
  const userCount = ratings.byUser.rows;
  const size = Math.min(userCount, shape.items, maxItems);
  const isDual = size === userCount && userCount < shape.items;
  const copyBytes = !isDual && size < ratings.byItem.rows ? 12 * shape.ratings : 0;
  const bytes = 4 * size * (size + 400) + copyBytes + 24 * (userCount + ratings.byItem.rows);
  requireMemory(job, ['ease with a ', { option: 'maxItems' }, ` of ${maxItems}`], bytes);
  const problem = {
    ...ratings,
    userWeights: computeLengthPowers(job, ratings.byUser, -userDamping, 1),
    ridges: computeLengthPowers(job, ratings.byItem, itemDamping, regularization),
  };
  if (isDual) return { fitted: await fitDual(job, problem), chosen, notes: [] };
  const note = `EASE was fitted to the ${size} most rated of ${shape.items} items. The others count only through their raters' histories. Raise maxItems to fit more.`;
  const notes = size < shape.items ? [note] : [];
  return { fitted: await fitPrimal(job, problem, size), chosen, notes };
};

/** With more users and items than this, the cubic cost outweighs EASE's small gain over sparse weights. */
const MAX_AUTO_SIZE = 1200;

export const getSearchSpaces: GetSearchSpaces = ({ matrix }, { maxItems }) => {
  const shape = getDataShape(matrix);
  if (Math.min(shape.users, shape.items) > Math.min(MAX_AUTO_SIZE, maxItems)) return [];
  const regularization = roundDefault(getDefaultRegularization(shape));
  return [{ settings: [{ regularization, userDamping: 0.3, itemDamping: 0.1 }], isSlow: true }];
};
