import { sql } from 'kysely';
import { GROUP_SESSION_PREFIX } from '../../common/ids';

/** True for a row of a group, which outlasts its members and their messages. */
export const IN_GROUP = sql<boolean>`substr(session_id, 1, ${sql.lit(GROUP_SESSION_PREFIX.length)}) = ${GROUP_SESSION_PREFIX}`;
