import { defineMethod } from '../contract.ts';

export const content = defineMethod({
  label: 'Content',
  help: 'Goes by titles, descriptions, categories and tags. It needs no ratings of an item, nor any at all.',
  usesCatalog: true,
  options: {},
});
