import { type RawBuilder, sql } from 'kysely';

/** For a query that has a better way to its rows. With the bare column, SQLite would walk an index of all the agent's. */
export function ofAgentUnindexed(agentId: string): RawBuilder<boolean> {
  return sql`agent_id || '' = ${agentId}`;
}
