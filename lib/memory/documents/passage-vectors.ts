import { sql } from 'kysely';
import { oneOf } from '../../storage/one-of';
import { type EmbeddedKind, embeddedPartOf, PAGE_ITEMS } from '../vectors/embedded-kind';
import { hasDocuments } from './any-documents';
import type { Passage } from './cut-passages';
import { readPassages } from './passage-rows';

/** What the embedding and reranking models read of a passage. */
export function headedText({ heading, text }: Passage): string {
  return heading === null ? text : `${heading}: ${text}`;
}

export const passageVectors: EmbeddedKind = {
  name: 'passage',
  isFixed: true,
  sourceIn: () => 'passage',

  async list(storage, { agentId }, cursor) {
    if (!(await hasDocuments(storage, agentId))) return { items: [], next: null };
    // The page is cut before the agent is tested, so that no step reads far through other agents' passages.
    const { rows } = await sql<{ id: number; scope: string | null }>`
      select page.id, d.scope
      from (select id, document_id from _am_passages
        where id < ${Number(cursor ?? Number.MAX_SAFE_INTEGER)} order by id desc limit ${PAGE_ITEMS}) as page
      left join _am_documents as d on d.id = page.document_id and d.agent_id = ${agentId} and d.state = 'live'
      order by page.id desc`.execute(storage.db);
    return {
      items: rows.flatMap(({ id, scope }) => (scope === null ? [] : [{ item: String(id), scope }])),
      next: rows.length < PAGE_ITEMS ? null : String(rows.at(-1)?.id),
    };
  },

  async read(storage, db, { agentId }, items) {
    const rows = await readPassages(db, agentId, oneOf(storage, 'p.id', items.map(Number)));
    return new Map(rows.map((row) => [String(row.id), embeddedPartOf(headedText(row))]));
  },
};
