import type { Format } from '../../format.ts';
import { real } from '../../schema.ts';
import { openRecency, type RecencyModel } from './scorer.ts';

export const recency: Format<RecencyModel> = {
  schema: () => ({ numbers: { all: real(0), steps: real(0), days: real(0) } }),
  hasMembers: true,
  storedKeys: { all: 'all', steps: 'steps', days: 'days' },
  open: openRecency,
};
