import { type RawBuilder, sql } from 'kysely';
import { keyOf } from '../../storage/key-of';
import type { Db } from '../../storage/tables';
import { citationOf } from './citations';
import { ownerViewOf } from './document-owner';
import type { DocumentRow, PassageRow } from './document-tables';
import type { PassageView } from './document-views';

export type LivePassage = Omit<PassageRow, 'id'> &
  Pick<DocumentRow, 'agent_id' | 'name' | 'url' | 'session_id' | 'user_id' | 'updated_at'> & { id: number };

/** Passages `p` of the agent's live documents `d`. `rest` is a condition, and may go on to an order and a limit. */
export async function readPassages(db: Db, agentId: string, rest: RawBuilder<unknown>): Promise<LivePassage[]> {
  // The cross join keeps SQLite from starting with all of the agent's documents.
  const { rows } = await sql<LivePassage>`
    select p.*, d.agent_id, d.name, d.url, d.session_id, d.user_id, d.updated_at
    from _am_passages as p cross join _am_documents as d
    where d.id = p.document_id and d.agent_id = ${agentId} and d.state = 'live' and ${rest}`.execute(db);
  return rows;
}

export function readPassagesFrom(
  db: Db,
  agentId: string,
  { documentId, place, limit }: { documentId: string; place: number; limit: number },
): Promise<LivePassage[]> {
  return readPassages(
    db,
    agentId,
    sql`p.document_id = ${documentId} and p.place >= ${place} order by p.place limit ${limit}`,
  );
}

/** A passage's id tells whose it is, even once it has been deleted. */
export function passagePrefixOf(agentId: string): string {
  return `${keyOf(agentId).slice(0, 8)}:`;
}

export function passageViewOf(row: LivePassage): PassageView {
  const { document_id: documentId, place, text } = row;
  return {
    id: `${passagePrefixOf(row.agent_id)}${documentId}:${place}`,
    documentId,
    place,
    ...citationOf(row),
    text,
    owner: ownerViewOf(row),
  };
}

/** Those of the passages that a trace names which still exist, in the order given. */
export async function readNamedPassages(db: Db, agentId: string, ids: string[]): Promise<LivePassage[]> {
  const found: LivePassage[] = [];
  for (const id of ids) {
    const [, documentId, place] = /:(.+):(\d{1,9})$/.exec(id) ?? [];
    if (documentId === undefined) continue;
    const rows = await readPassages(db, agentId, sql`p.document_id = ${documentId} and p.place = ${Number(place)}`);
    found.push(...rows);
  }
  return found;
}
