import type { GetSearchSpaces, Fit } from '../contract.ts';

/** Every model stores `raterCounts`, and this one has no other parameter. */
export const fit: Fit<object> = async () => ({
  fitted: { format: 'popular', numbers: {}, shared: {}, perItem: {} },
});

export const getSearchSpaces: GetSearchSpaces = () => [{ settings: [{}] }];
