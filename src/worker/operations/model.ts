/** Operations on a model. Each is a separate export, so that a build can list a subset. */
import { exportEmbeddings } from '../../pipeline/embeddings.ts';
import { explainRecommendation, listComponents } from '../../pipeline/explain.ts';
import * as ratings from '../../pipeline/predict.ts';
import * as batch from '../../pipeline/recommend-all.ts';
import * as visitor from '../../pipeline/recommend-visitor.ts';
import * as lists from '../../pipeline/recommend.ts';
import { findAllSimilarItems, findSimilarItems } from '../../pipeline/similar-items.ts';
import { findSimilarUsers } from '../../pipeline/similar-users.ts';
import { computePopularityByRank } from '../../pipeline/steering-curve.ts';
import { bindHandle, bindHandleWithTransfer } from './bind-handle.ts';

export const recommend = bindHandle(lists.recommendForUser);
export const recommendFor = bindHandle(visitor.recommendFor);
/** Uses the cart model of a published file. The one in `carts.ts` also fits a cart model. */
export const boughtTogether = bindHandle(visitor.recommendForCart);
export const trending = bindHandle(visitor.recommendTrending);
export const steeredFrom = bindHandle(lists.getSteeringThreshold);
export const popularItems = bindHandle(lists.listPopularItems);
export const recommendAll = bindHandleWithTransfer(batch.recommendAll);
export const popularityByRank = bindHandle(computePopularityByRank);
export const similarItems = bindHandle(findSimilarItems);
export const similarItemsAll = bindHandleWithTransfer(findAllSimilarItems);
export const similarUsers = bindHandle(findSimilarUsers);
export const explain = bindHandle(explainRecommendation);
export const components = bindHandle(listComponents);
export const embeddings = bindHandle(exportEmbeddings);
export const predict = bindHandle(ratings.predictRating);
export const predictPairs = bindHandle(ratings.predictPairs);
