import { getContentColumns } from '../../data/catalog/columns.ts';
import type { GetSearchSpaces, Fit } from '../contract.ts';
import { CONTENT_DEFAULTS } from '../content-mix.ts';

/** Nothing is learned from interactions. The scorer computes all it needs from the catalog that it is served with. */
export const fit: Fit<object> = async (_, { catalog = {} }) => ({
  fitted: { format: 'content', numbers: CONTENT_DEFAULTS, shared: {}, perItem: {} },
  notes:
    getContentColumns(catalog).length > 0
      ? []
      : ['No catalog gives titles, descriptions, categories or tags, so the lists are the best sellers.'],
});

export const getSearchSpaces: GetSearchSpaces = ({ catalog = {} }) =>
  getContentColumns(catalog).length > 0 ? [{ settings: [{}], supportsRecency: true }] : [];
