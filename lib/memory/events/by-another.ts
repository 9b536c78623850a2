import { type RawBuilder, sql } from 'kysely';

/** True for an event that shows someone else to have used its session. A flow's write with no user does not. */
export function byAnother(userId: string | null): RawBuilder<boolean> {
  return sql`(user_id <> ${userId} or (user_id is null and method in ('agent.request', 'agent.response')))`;
}
