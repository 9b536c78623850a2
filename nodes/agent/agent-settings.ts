import type { AgentSettings } from '../../lib/agent/agent-settings';
import { UserSchema } from '../../lib/agent/tools/user-schema';
import { isRecord } from '../../lib/common/json';
import { LIMITS } from '../../lib/common/limits';
import { parseExclusiveRelations } from '../../lib/graph/model/relation-types';
import type { Share } from '../../lib/deployment/sharing';
import type { MemorySettings } from '../agent-memory/memory-settings';
import { ConfigReader, invalidConfig } from '../common/config-reader';

const YEAR_SECONDS = 365 * 86_400;

function readShares(config: ConfigReader): Share[] {
  const entries = config.json('memoryShares') ?? [];
  if (!Array.isArray(entries) || !entries.every(isRecord))
    throw invalidConfig('"memoryShares" must be a list of objects.');
  return entries.map((entry) => {
    const share = new ConfigReader(entry);
    return {
      peerWorkflowId: share.text('peerWorkflowId'),
      peerCanvasNodeId: share.text('peerCanvasNodeId'),
      permission: share.choice('permission', ['read', 'write']),
      allowAnonymous: share.flag('allowAnonymous', false),
    };
  });
}

export function readAgentSettings(config: ConfigReader, nodeId: string, memory: MemorySettings): AgentSettings {
  const agentId = config.text('agentId') || nodeId;
  if (agentId.length > LIMITS.nameChars)
    throw invalidConfig(`"agentId" may have at most ${LIMITS.nameChars} characters.`);
  const outputSchema = config.jsonObject('outputSchema');
  const reviewSeconds = Math.min(config.number('reviewTimeout', 86_400, { min: 0.001 }), 100 * YEAR_SECONDS);
  return {
    name: config.text('name') || 'agent',
    description: config.text('description'),
    memory: { ...memory.stores, agentId },
    retentionDays: memory.retentionDays,
    whenBusy: config.choice('whenBusy', ['queue', 'latest', 'reject']),
    context: config.choice('context', ['lastn', 'full', 'summary', 'none']),
    contextSize: config.number('contextSize', 20, { min: 0, whole: true }),
    maxIterations: config.number('maxIterations', 10, { min: 1, whole: true }),
    timeoutMs: config.timer('timeout', 120),
    reviewTimeoutMs: Math.round(reviewSeconds * 1000),
    memoryTools: config.choice('memoryTools', ['write', 'off', 'read', 'delete']),
    graphEnabled: config.flag('persistentMemoryEnabled', false),
    graphScope: config.choice('graphScope', ['auto', 'agent', 'user', 'session']),
    learn: config.flag('learn', true),
    learnFromReplies: config.flag('learnFromReplies', false),
    exclusiveRelations: parseExclusiveRelations(config.text('exclusiveRelations', 'works_at, lives_in, located_in')),
    shares: readShares(config),
    recallEnabled: config.flag('recallEnabled', false),
    memoryBudget: config.number('memoryBudget', 4000, { min: 0, whole: true }),
    toolIds: config.ids('tools'),
    subAgentIds: config.ids('subAgents'),
    outputSchema: outputSchema ? new UserSchema('"outputSchema"', outputSchema) : null,
    tracePrompts: config.flag('tracePrompts', false),
  };
}
