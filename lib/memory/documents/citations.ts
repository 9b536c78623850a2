import type { Citation } from './document-views';

export function citationOf({ name, heading, page, url }: Citation): Citation {
  return { name, heading, page, url };
}

/** What these blocks of a prompt quote, each place once. */
export function citationsOf(blocks: { citations?: Citation[] }[]): Citation[] {
  const all = blocks.flatMap(({ citations = [] }) => citations);
  return [...new Map(all.map((citation) => [JSON.stringify(citation), citation])).values()];
}
