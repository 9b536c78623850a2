import { sql } from 'kysely';
import { distinct, groupBy } from '../../common/collections';
import type { Engine } from '../../storage/engine';
import { oneOf } from '../../storage/one-of';
import { prepared } from '../../storage/prepared';
import type { Storage } from '../../storage/storage';
import type { MemoryRef } from '../memory-ref';
import { type Hit, INDEXED_COLUMNS, type IndexedMessage } from './find-messages';
import { PASSAGE_CHARS } from './passage';

/** The other half of a hit's turn is only its context. */
const PARTNER_CHARS = 300;

/** A message to read, and the most of it to give. */
export type Wanted = Hit & { chars: number };

const selectOfRuns = prepared(
  (_db, { runIds, store }: { runIds: string[]; store: string }, engine: Engine) => sql<IndexedMessage>`
    select ${INDEXED_COLUMNS} from _am_messages where ${oneOf(engine, 'run_id', runIds)} and store = ${store}`,
);

/** Puts behind each hit the message that it answers, or that answers it. */
export async function addPartners(storage: Storage, memory: MemoryRef, hits: Wanted[]): Promise<Wanted[]> {
  const runIds = distinct(hits.map((hit) => hit.run_id));
  const { rows } = await selectOfRuns(storage.db, { runIds, store: memory.eventsStore }, storage);
  const turns = groupBy(rows, (row) => row.run_id);
  const scores = new Map(hits.map(({ id, score }) => [id, score]));
  const wanted = new Map<number, Wanted>();
  for (const hit of hits) {
    if (!wanted.has(hit.id)) wanted.set(hit.id, hit);
    const partner = turns.get(hit.run_id)?.find((row) => row.session_scope === hit.session_scope && row.id !== hit.id);
    if (!partner || wanted.has(partner.id)) continue;
    const matchesToo = (scores.get(partner.id) ?? 0) >= hit.score / 2;
    wanted.set(
      partner.id,
      Object.assign(partner, { score: hit.score, chars: matchesToo ? PASSAGE_CHARS : PARTNER_CHARS }),
    );
  }
  return [...wanted.values()];
}

/** Of turns that say the same, the latest takes the place of the best. Whole turns, since "Yes" answers many things. */
export function withoutRepeats(wanted: Wanted[], saidIn: (message: Wanted) => string): Wanted[] {
  const turns = [...groupBy(wanted, (message) => message.run_id).values()];
  const timeOf = (turn: Wanted[]): string => turn[0]?.time ?? '';
  const alike = groupBy(turns, (turn) => turn.map(saidIn).sort().join('\n'));
  return [...alike.values()].flatMap((same) =>
    same.reduce((latest, turn) => (timeOf(turn) > timeOf(latest) ? turn : latest)),
  );
}
