import type { ReadOptions } from '../../index.ts';
import { parseHttpUrl } from '../../http-url.ts';
import type { Address } from './address.ts';
import type { Host } from './host.ts';
import { type DataSet, fromUrls } from './kept/data-set.ts';
import { sampleWith } from './sources.ts';

/** The data set that the address names with `?data=` and `?read=`. Each link has its own, so it displaces nothing. */
export function linkedSet({ dataLinks, corrections }: Address, host: Host): DataSet | undefined {
  const refuse = (text: string): undefined =>
    void host.notify('data', { tone: 'error', title: 'Could not open the link', text });
  const urls = dataLinks.flatMap((link) => parseHttpUrl(link, location.href)?.href ?? []);
  if (urls.length < dataLinks.length)
    return refuse('The address after "data=" must be a web address, starting with https:// or http://.');
  if (urls.length === 0) return undefined;
  const options = parseOptions(corrections || '{}');
  if (!options) return refuse('What follows "read=" is damaged. Ask for the link again.');
  return { ...fromUrls(urls), id: `link ${urls.join(' ')} ${corrections}`, options };
}

/** A link to these settings and, if it came from the web, to the data with its corrections. */
export function shareLink(address: Address, set: DataSet | undefined): { link: string; hasData: boolean } {
  const hasData = set !== undefined && set.urls.length > 0 && !sampleWith(set.id);
  const read = hasData ? JSON.stringify(set.options) : '{}';
  return {
    link: address.link({ view: undefined }, hasData ? set.urls : [], read === '{}' ? '' : read),
    hasData,
  };
}

/** The reader checks each option. */
function parseOptions(text: string): ReadOptions | undefined {
  try {
    const options: unknown = JSON.parse(text);
    return options?.constructor === Object ? options : undefined;
  } catch {
    return undefined;
  }
}
