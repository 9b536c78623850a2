import type { Citation } from './document-views';

export function citationOf({ name, heading, page, url }: Citation): Citation {
  return { name, heading, page, url };
}

/** What these blocks of a prompt quote, each place once. */
export function citationsOf(blocks: { citations?: Citation[] }[]): Citation[] {
  const all = blocks.flatMap(({ citations = [] }) => citations);
  return [...new Map(all.map((citation) => [JSON.stringify(citation), citation])).values()];
}

/** As in "pump.pdf, Service > Filters, page 12". */
export function placeOf({ name, heading, page }: Citation): string {
  return [name, heading, page === null ? null : `page ${page}`].filter((part) => part !== null).join(', ');
}
