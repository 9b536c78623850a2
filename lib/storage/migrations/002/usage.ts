import type { Engine } from '../../engine';
import type { Db } from '../../tables';
import { clustered, createIndex, tableWith } from '../001/builders';

export async function createUsage(engine: Engine, tx: Db): Promise<void> {
  const table = tableWith(engine, tx, '_am_usage', {
    agent_id: 'text',
    user_id: 'text',
    day: 'text',
    session_id: 'text',
    model: 'text',
    purpose: 'text',
    calls: 'integer',
    input_tokens: 'integer',
    output_tokens: 'integer',
    cached_tokens: 'integer',
  }).addPrimaryKeyConstraint('_am_usage_key', ['agent_id', 'user_id', 'day', 'session_id', 'model', 'purpose']);
  await clustered(engine, table).execute();
  await createIndex(tx, '_am_usage_day', '_am_usage', ['agent_id', 'day']);
}
