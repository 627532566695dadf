/** Files that users have saved contain these keys. Add a key with a new file version, and never change or remove one. */
import { expect, test } from 'vitest';
import { formats } from '../../src/models/formats.ts';
import { fromStoredModel, MODEL_KEYS, toStoredModel } from '../../src/storage/stored-keys.ts';

/** The stored keys of a mapping, with nested keys in parentheses. */
const listKeys = (keyMap) =>
  Object.values(keyMap)
    .map((entry) => [entry].flat())
    .map(([key, nested]) => (typeof nested === 'object' ? `${key}(${listKeys(nested)})` : key))
    .join(' ');

test('the stored keys of a model', () => {
  const catalog =
    'catalog(title category url image parent listed userTexts removed attributes(name type values))';
  const ratings = '(byUser(rows columns starts indices values) values(data levels))';
  const events = 'events(starts items values times orders eventTypes typeDictionary(name weight))';
  expect(listKeys(MODEL_KEYS)).toBe(
    `info items ${catalog} newItems(items ${catalog}) users carts fitted ` +
      `histories(rated${ratings} counted${ratings} explicit${ratings} times ${events} strengths anonymous) ` +
      'mainstream minRating popularCount raters seed trend unrated',
  );
});

test('the stored keys of each format', () => {
  const explicit = 'low high origin unit tastes cautious newItem basis offsets vectors';
  const actual = Object.entries(formats).map(([name, { storedKeys }]) => [name, listKeys(storedKeys)]);
  expect(Object.fromEntries(actual)).toEqual({
    blend: 'weights',
    content: 'regularization denseFeatureCount maxEntryCount',
    contentMix:
      'regularization denseFeatureCount maxEntryCount coldItemWeight topCount squaredCosineWeight halfColdCount minContentScore',
    covarianceItem: 'offsetPerItem nonNegative userScaling gram coordinates solutions scales basis',
    covarianceUser:
      'knownWeight neighbors nonNegative userScaling center popularity reducedGram coordinates lent basis offsets reduced scales solutions centers',
    easeItems: 'inverse scales kept rare byUser',
    easeUsers: 'byItem inputs leverages scales inverse slack',
    itemWeights: 'weights',
    leastSquares: 'confidence weighting typicalCount ridge ridgePerEntry gram factors',
    linearRatings: `${explicit} ridge ridgePerEntry usual hints trust`,
    nonNegativeRatings: `${explicit} center shrinkage`,
    ordinalRatings: `${explicit} ridge ridgePerEntry lowest levels usual thresholds`,
    pairwise: 'learningRate decay passes steps items factors',
    popular: '',
    recency: 'all steps days',
    repeats: 'weight coefficients offsets',
    scaled: 'scales',
    trending: 'buyers',
  });
});

const scope = { engine: { formats } };
const rowOffsets = Uint32Array.of(0, 0);
const createModel = (weights) => ({
  fitted: {
    format: 'blend',
    members: [{ format: 'itemWeights', numbers: {}, shared: {}, perItem: { weights }, perUser: {} }],
  },
});

test('a fitted model maps to its stored keys and back', () => {
  const model = createModel({ rows: 1, rowOffsets });
  const member = {
    form: 'itemWeights',
    numbers: {},
    shared: {},
    perItem: { weights: { rows: 1, starts: rowOffsets } },
    perUser: {},
  };
  expect(toStoredModel(scope, model)).toEqual({ fitted: { form: 'blend', members: [member] } });
  expect(fromStoredModel(scope, toStoredModel(scope, model))).toEqual(model);
});

test('an unmapped field is not stored, and an unknown stored key is not read', () => {
  expect(() => toStoredModel(scope, { cache: 1 })).toThrow('unmapped key cache');
  expect(() => toStoredModel(scope, createModel({ starts: rowOffsets }))).toThrow(
    'unmapped key fitted.members.perItem.weights.starts',
  );
  expect(() => fromStoredModel(scope, { raterCounts: rowOffsets })).toThrow('unmapped key raterCounts');
});
