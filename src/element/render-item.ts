/** Renders an item as DOM nodes. A model file's strings are only ever set as text or as an HTTP URL. */
import type { Recommendation } from '../serving.ts';
import { parseHttpUrl } from '../http-url.ts';

/** The item with its link and image made absolute, or dropped if they are not http or https. */
export function resolveItemUrls({ url, image, ...item }: Recommendation): Recommendation {
  [url, image] = [url, image].map((text) => parseHttpUrl(text, document.baseURI)?.href);
  return { ...item, ...(url && { url }), ...(image && { image }) };
}

/** An element that the page can style as `::part(name)`. */
export function createPart(
  tag: string,
  name: string,
  properties = {},
  ...children: (Node | string)[]
): HTMLElement {
  const element = Object.assign(document.createElement(tag), properties);
  element.setAttribute('part', name);
  element.append(...children);
  return element;
}

const TEXT_FIELDS = {
  item: ({ item }: Recommendation) => item,
  title: ({ item, title }: Recommendation) => title ?? item,
  category: ({ category }: Recommendation) => category?.split('|').join(' · '),
};

/** With `hasPlaceholder`, an item without an image gets an empty box, so that titles line up. */
export function renderCard(item: Recommendation, hasPlaceholder: boolean): HTMLElement {
  const { url, image } = item;
  const category = TEXT_FIELDS.category(item);
  const card = url ? createPart('a', 'card link', { href: url }) : createPart('div', 'card');
  const placeholder = createPart('span', 'image');
  if (image) {
    const imageElement = createPart('img', 'image', { loading: 'lazy', alt: '', src: image });
    imageElement.onerror = () => imageElement.replaceWith(placeholder);
    card.append(imageElement);
  } else if (hasPlaceholder) card.append(placeholder);
  card.append(createPart('span', 'title', { dir: 'auto' }, TEXT_FIELDS.title(item)));
  if (category) card.append(createPart('span', 'category', { dir: 'auto' }, category));
  return card;
}

/** A number with a `currency`, such as USD, is written as a price in the page's language. */
const formatAttribute = (value: unknown, currency?: string): string =>
  currency && typeof value === 'number'
    ? value.toLocaleString(document.documentElement.lang || undefined, { style: 'currency', currency })
    : String(value);

/** A copy of the page's template, with each `data-field` filled in. */
export function renderTemplate(template: Element, item: Recommendation): DocumentFragment {
  // React and Vue append a `<template>`'s children to the element itself, and leave its content empty.
  const source = template.hasChildNodes() ? template : (template as HTMLTemplateElement).content;
  const copy = new DocumentFragment();
  for (const node of source?.childNodes ?? []) copy.append(document.importNode(node, true));
  for (const element of copy.querySelectorAll<HTMLElement>('[data-field]')) {
    const field = element.dataset.field!;
    if (Object.hasOwn(TEXT_FIELDS, field))
      element.textContent = TEXT_FIELDS[field as keyof typeof TEXT_FIELDS](item) ?? '';
    else if (field === 'url' && item.url) element.setAttribute('href', item.url);
    else if (field === 'image' && item.image) element.setAttribute('src', item.image);
    else if (field === 'image') element.remove();
    else if (Object.hasOwn(item.attributes ?? {}, field))
      element.textContent = formatAttribute(item.attributes![field], element.dataset.currency);
  }
  return copy;
}
