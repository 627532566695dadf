import { html, nothing, type TemplateResult } from 'lit';
import type { Item, ModelInfo, Note, Profile, RuleOptions } from '../../index.ts';
import { defineElement } from '../elements/site-preview.ts';
import { counted, fileSize, integer, percent } from '../format.ts';
import { copyable } from '../parts/copyable.ts';
import { type Choices, select } from '../parts/fields.ts';
import { icon } from '../parts/icons.ts';
import { name, removableChip } from '../parts/item.ts';
import { rulesCard } from '../parts/rules-card.ts';
import { failure, notes, type Part, progress } from '../parts/status.ts';
import { tile } from '../parts/tile.ts';
import { suitedStatus } from '../parts/training.ts';
import { saveFile } from '../save-file.ts';
import { MODEL_FILE, type PageName, PAGES, placements, snippetOf, type Visit } from '../site/placements.ts';
import { siteZip } from '../site/zip.ts';
import { type Published, Publishing } from '../state/publishing.ts';
import { shopOf } from '../state/shop.ts';
import { PageTask } from '../state/task.ts';
import '../styles/shop.css';
import type { View } from './view.ts';

const SIZES: Choices = [
  ['', 'No limit'],
  ...[1e6, 3e5, 1e5].map((bytes) => [String(bytes), fileSize(bytes)] as const),
];

/** Omits the remedies, which are for private files. The page saves none. */
const getFinding = ({ params, message }: Note): string => params.finding ?? message;

const ids = (items: Item[]): string[] => items.map(({ item }) => item);
const visitOf = ({ viewed, cart }: Publishing): Visit => ({
  product: viewed.at(-1)?.item ?? '',
  cart: ids(cart),
});

export const view: View = (session) => {
  const { host, settings } = session;
  const shop = shopOf(session);
  const publishing = new Publishing(session, shop);
  const copying = new PageTask<string>(host);
  const defining = new PageTask(host);
  void defining.start(defineElement);
  return () => {
    const { file } = publishing;
    const rules = shop.rules.options;
    const size = select('Largest file', SIZES, String(publishing.maxBytes ?? ''), (text) =>
      publishing.limit(Number(text) || undefined),
    );
    return html`${suitedStatus(shop.model, settings)}
      <section class="card" aria-labelledby="site-title">
        <h2 id="site-title">Put it on your site</h2>
        <p class="lead">
          Two files make these lists in each visitor's browser, with no server. The zip holds them, three
          example pages that work on any static host, and the lines to paste into your own.
        </p>
        ${progress(file, 'Making the file', () => file.pause())} ${failure(file, getFinding)}
        ${failure(defining)}
        ${file.paused ? html`<p><button @click=${() => file.resume()}>Make the file</button></p>` : nothing}
        ${downloads(publishing, rules)}
        ${file.value ? contents(file.value, session.profile.value, shop.model.trainer.value?.model.info) : nothing}
      </section>
      ${file.value ? preview(publishing, file.value, rules, copying) : nothing}
      ${rulesCard(session, shop, size)}`;
  };
};

function downloads(publishing: Publishing, rules: RuleOptions): TemplateResult {
  const bytes = publishing.file.fresh?.bytes;
  const saveSite = (): void =>
    saveFile('site.zip', 'application/zip', [siteZip(bytes!, visitOf(publishing), rules)]);
  return html`<div class="actions">
    <button class="primary" ?disabled=${!bytes} @click=${saveSite}>
      ${icon('download')} The site as a zip
    </button>
    <button ?disabled=${!bytes} @click=${() => saveFile(MODEL_FILE, 'application/octet-stream', [bytes!])}>
      ${icon('download')} Model file
    </button>
  </div>`;
}

/** The file's notes count only the items that people have had, so this says how many are new. */
function leftOut(file: ModelInfo, whole: ModelInfo, profile?: Profile): string {
  const had = profile?.longTail.at(-1)?.rank ?? whole.items;
  const count = whole.items > file.items ? counted(whole.items - file.items, 'item') : 'None';
  const among = `, of ${integer(had)} that people have had and ${integer(whole.items - had)} new`;
  return `${count} left out${whole.items > had ? among : ''}`;
}

function contents(file: Published, profile?: Profile, whole = file.info): TemplateResult {
  const { bytes, info, attributes } = file;
  const kept = info.protection?.accuracyKept;
  const fellBack = info.method !== whole.method;
  return html`<div class="components">
      ${tile('Size', fileSize(bytes.length), 'What a visitor downloads, beside the element')}
      ${tile('Items in it', integer(info.items), leftOut(info, whole, profile))}
      ${kept === undefined ? nothing : tile('Accuracy kept', percent(kept), "of the whole model's, for new visitors")}
    </div>
    ${fellBack ? html`<p class="callout warning" role="status"><strong>This file's lists are plainer than those in the other views.</strong> It holds nothing of what was chosen together, since that could reveal someone.</p>` : nothing}
    <p>
      <strong>It keeps</strong> ${fellBack ? "the items'" : 'what was learned about the items, and their'}
      titles, categories, links and images where the catalog has
      them${attributes.length > 0 ? html`. For your rules, anyone can also read <bdi>${attributes.join(', ')}</bdi> in it` : nothing}.
      <strong>It leaves out</strong> every user's id and history, and the catalog's other columns.
    </p>
    ${notes(file.notes.map(getFinding))}`;
}

function preview(
  publishing: Publishing,
  { url }: Published,
  rules: RuleOptions,
  copying: PageTask<string>,
): TemplateResult {
  const page = (page: PageName): TemplateResult => {
    const lists = placements(page, visitOf(publishing), rules);
    return html`<section class="mock" aria-label=${PAGES[page]}>
      <h3>${PAGES[page]}</h3>
      ${ownPart(page, publishing)}
      ${lists.map(
        (placement) =>
          html`<site-preview
            .placement=${placement}
            .modelUrl=${url}
            .history=${ids(publishing.viewed)}
            @choose=${({ detail }: CustomEvent<Item>) => publishing.view(detail)}
          ></site-preview>`,
      )}
      <details>
        <summary>The lines to paste</summary>
        ${copyable(copying, 'Copy them', snippetOf(lists))}
      </details>
    </section>`;
  };
  return html`<section class="card" aria-labelledby="preview-title">
    <h2 id="preview-title">Try it as a visitor</h2>
    <p class="hint">
      This is the real element on the real file, without your images. Choose any item to open its product
      page.
    </p>
    <div class="gallery">${(Object.keys(PAGES) as PageName[]).map(page)}</div>
  </section>`;
}

/** What the site itself would show above its lists. */
function ownPart(page: PageName, publishing: Publishing): Part {
  const { viewed, cart } = publishing;
  const product = viewed.at(-1);
  if (page === 'home')
    return html`<p class="hint">For a visitor who has viewed ${counted(viewed.length, 'item')}.</p>`;
  if (page === 'product')
    return product
      ? html`<div class="card-head">
          <strong class="on-show">${name(product)}</strong>
          <button @click=${() => publishing.setInCart(product, true)}>Add to cart</button>
        </div>`
      : nothing;
  if (cart.length === 0) return html`<p class="hint">The cart is empty.</p>`;
  return html`<div class="chips">
    ${cart.map((item) => removableChip('Take out', item, () => publishing.setInCart(item, false)))}
  </div>`;
}
