import { choice, config, flag, number, text } from '../common/property-table';

export const MEMORY_PROPERTIES = {
  name: text(),
  storage: config('agent-storage'),
  facts: text('agent_facts'),
  events: text('agent_events'),
  scope: choice('session', 'user'),
  retentionDays: number(0, { min: 0 }),
  redactSecrets: flag(true),
  embeddingModel: config('agent-model'),
  rerankModel: config('agent-model'),
};
