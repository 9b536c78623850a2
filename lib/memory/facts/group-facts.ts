import { groupOfSession } from '../../common/ids';
import { maskSecrets } from '../../common/secrets';
import type { Db } from '../../storage/tables';
import type { Audience } from '../audience';
import type { EventBody } from '../events/event-types';
import { factsTable, type MemoryRef } from '../memory-ref';
import { factOwner } from './fact-owner';
import { type Fact, MEMBER_KEY, NAME_KEY } from './fact-rules';
import { putFacts, toFact, VISIBLE_FACT } from './facts';

/** A fact of a group. With no `userId` it belongs to all. */
export interface GroupFact extends Fact {
  groupId: string;
  userId: string | null;
  userName: string | null;
}

/** The visible facts of the groups that the audience reads, by their `written` number, the highest first. */
export async function groupFactsByNumber(
  db: Db,
  memory: MemoryRef,
  { reads }: Audience,
  { key, limit }: { key?: string; limit?: number } = {},
): Promise<[number, GroupFact][]> {
  const sessionIds = reads.flatMap(({ scope, id }) => (scope === 'session' && groupOfSession(id) !== null ? id : []));
  if (sessionIds.length === 0) return [];
  const table = factsTable(memory);
  const rows = await db
    .selectFrom(`${table} as fact`)
    .select(['fact.session_id', 'fact.user_id', 'fact.key', 'fact.kind', 'fact.value', 'fact.written'])
    .select((eb) =>
      eb
        .selectFrom(`${table} as member`)
        .select('member.value')
        .where((on) => on.and({ 'member.agent_id': memory.agentId, 'member.scope': 'session', 'member.key': NAME_KEY }))
        .whereRef('member.session_id', '=', 'fact.session_id')
        .whereRef('member.user_id', '=', 'fact.user_id')
        .as('name'),
    )
    .where((eb) => eb.and({ agent_id: memory.agentId, scope: 'session', ...(key !== undefined && { key }) }))
    .where('session_id', 'in', sessionIds)
    .where(VISIBLE_FACT)
    .orderBy('written', 'desc')
    .$if(limit !== undefined, (select) => select.limit(limit ?? 0))
    .execute();
  return rows.map((row) => [
    row.written,
    Object.assign(toFact(row), {
      groupId: groupOfSession(row.session_id) ?? '',
      userId: row.user_id || null,
      userName: row.name === null ? null : String(JSON.parse(row.name)),
    }),
  ]);
}

export async function readGroupFacts(
  db: Db,
  memory: MemoryRef,
  audience: Audience,
  only: { key?: string; limit?: number },
): Promise<GroupFact[]> {
  return (await groupFactsByNumber(db, memory, audience, only)).map(([, fact]) => fact);
}

/** Keeps a member's name, to show beside their facts. Once their messages have expired, `forget` finds the group by it. */
export async function noteMemberName(
  tx: Db,
  memory: MemoryRef,
  audience: Audience,
  events: EventBody[],
): Promise<void> {
  const { userId } = audience.caller;
  if (audience.groupId === null || userId === null) return;
  const request = events.findLast((event) => event.method === 'agent.request');
  if (!request) return;
  const { name } = request.content;
  const fact =
    name === undefined
      ? { key: MEMBER_KEY, value: true }
      : { key: NAME_KEY, value: memory.redactSecrets ? maskSecrets(name) : name };
  await putFacts(tx, memory, factOwner(memory, audience), [{ ...fact, kind: 'profile' }], userId);
}
