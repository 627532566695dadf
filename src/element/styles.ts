/** Colors derive from the page's text color, so that the list suits light and dark pages alike. */
export const STYLES = `
:host {
  display: block;
  --tint: color-mix(in srgb, currentColor 6%, transparent);
}
:host([hidden]), [hidden] { display: none !important; }
[part='list'] {
  display: grid;
  grid-template-columns: repeat(auto-fill, minmax(min(var(--covarec-item-width, 9rem), 100%), 1fr));
  gap: var(--covarec-gap, 0.75rem);
  margin: 0;
  padding: 0;
  list-style: none;
}
[part='item'] { display: grid; grid-template-columns: 100%; }
[part~='card'] {
  display: flex;
  flex-direction: column;
  gap: 0.25em;
  padding: var(--covarec-padding, 0.75em);
  border: var(--covarec-border, 1px solid color-mix(in srgb, currentColor 16%, transparent));
  border-radius: var(--covarec-radius, 0.5rem);
  background: var(--covarec-background, var(--tint));
  color: inherit;
  text-decoration: none;
  overflow-wrap: anywhere;
}
a [part='title'] { color: var(--covarec-accent, inherit); }
a:hover [part='title'] { text-decoration: underline; }
[part='image'] {
  width: 100%;
  margin-bottom: 0.25em;
  aspect-ratio: var(--covarec-image-ratio, 1);
  object-fit: var(--covarec-image-fit, contain);
  border-radius: calc(var(--covarec-radius, 0.5rem) / 2);
  background: var(--tint);
}
[part='title'] { font-size: 0.9375em; font-weight: 600; line-height: 1.3; }
[part='category'], [part='status'] { font-size: 0.875em; opacity: 0.8; }
[part='status']:not(:empty) { margin-bottom: 0.5em; }
`;
