import { sql } from 'kysely';
import type { Expiry } from '../../storage/stored-kind';
import { GraphDraft } from '../merge/graph-draft';
import { dayOf } from '../model/when';
import { graphOf } from './layers';
import { groupBy } from '../../common/collections';
import type { LayerRow } from '../../storage/graph-tables';

const NOTES_PER_STEP = 100;

/**
 * An event retells a conversation, so it goes when every turn that told of it has gone and its own date has passed too.
 * So does a wish that was withdrawn. What a flow or a document stated stays.
 */
export async function expireNotes({ storage, memory: { agentId }, cutoff, count }: Expiry): Promise<void> {
  for (let after = ''; ; await storage.breathe()) {
    const { rows } = await sql<LayerRow & { note_id: string }>`
      select l.*, n.id as note_id from _am_notes n join _am_layers l on l.id = n.layer
      where l.agent_id = ${agentId} and n.id > ${after} and n.stated_at < ${cutoff} and (n.kind = 'wish' and n.ended = 1 or (
        n.kind = 'event' and (n.time = '' or n.time < substr(${dayOf(cutoff)}, 1, length(n.time))) and not exists (
          select 1 from _am_claims where subject_id = n.id and (run_id is null or run_id in (
            select run_id from _am_documents where agent_id = ${agentId})))))
      order by n.id limit ${NOTES_PER_STEP}`.execute(storage.db);
    if (rows.length === 0) return;
    for (const own of groupBy(rows, ({ id }) => id).values()) {
      const ids = own.map((row) => row.note_id);
      const { notes } = await storage.transaction(async (tx) => {
        const draft = await GraphDraft.open(storage, tx, graphOf(own[0] as LayerRow));
        await draft.loadNotes(ids);
        await draft.loadClaims(ids);
        for (const note of draft.notes.values()) if (note.statedAt < cutoff) draft.remove(note);
        return draft.save();
      });
      count('notes', notes.length);
    }
    after = rows.at(-1)?.note_id ?? '';
  }
}
