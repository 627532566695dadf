import { html, type TemplateResult } from 'lit';

const PATHS = {
  search: 'M14 14l4 4M15 9A6 6 0 1 1 3 9a6 6 0 0 1 12 0',
  close: 'M5 5l10 10M15 5L5 15',
  download: 'M10 3v10M6 9l4 4 4-4M4 17h12',
  upload: 'M10 13V3M6 7l4-4 4 4M4 17h12',
  heart: 'M10 16.5C5 13 3 10.5 3 7.8 3 4 8 2.6 10 6.5c2-3.9 7-2.5 7 1.3 0 2.7-2 5.2-7 8.7z',
  no: 'M5 15L15 5M17 10a7 7 0 1 1-14 0 7 7 0 0 1 14 0',
  spark: 'M10 2l2 6 6 2-6 2-2 6-2-6-6-2 6-2z',
  lock: 'M5 9h10v8H5zM7 9V6a3 3 0 0 1 6 0v3',
};

export function icon(name: keyof typeof PATHS): TemplateResult {
  return html`<svg class="glyph" viewBox="0 0 20 20" aria-hidden="true"><path d=${PATHS[name]} /></svg>`;
}
