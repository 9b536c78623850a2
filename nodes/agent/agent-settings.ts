import type { AgentSettings } from '../../lib/agent/agent-settings';
import { UserSchema } from '../../lib/agent/tools/user-schema';
import { isRecord } from '../../lib/common/json';
import { LIMITS } from '../../lib/common/limits';
import type { Share } from '../../lib/deployment/sharing';
import { parseExclusiveRelations } from '../../lib/graph/model/relation-types';
import { checkGroupsAllowed } from '../../lib/memory/audience';
import type { OpenMemory } from '../agent-memory/memory-settings';
import { ConfigReader, invalidConfig } from '../common/config-reader';
import { AGENT_PROPERTIES, SHARE_PROPERTIES } from './properties';

const YEAR_SECONDS = 365 * 86_400;

function listIn(text: string): string[] {
  return text.split(/[,;\n，、]/).flatMap((item) => item.trim() || []);
}

function readShares(config: ConfigReader<typeof AGENT_PROPERTIES>): Share[] {
  const entries = config.json('memoryShares');
  if (!Array.isArray(entries) || !entries.every(isRecord))
    throw invalidConfig('"memoryShares" must be a list of objects.');
  return entries.map((entry) => {
    const share = new ConfigReader(SHARE_PROPERTIES, entry);
    return {
      peerWorkflowId: share.text('peerWorkflowId'),
      peerCanvasNodeId: share.text('peerCanvasNodeId'),
      permission: share.choice('permission'),
      allowAnonymous: share.flag('allowAnonymous'),
      documents: share.flag('documents'),
    };
  });
}

export function readAgentSettings(
  config: ConfigReader<typeof AGENT_PROPERTIES>,
  nodeId: string,
  memory: OpenMemory,
): AgentSettings {
  const agentId = config.text('agentId') || nodeId;
  if (agentId.length > LIMITS.nameChars)
    throw invalidConfig(`"agentId" may have at most ${LIMITS.nameChars} characters.`);
  const graphScope = config.choice('graphScope');
  const usesGroups = Boolean(config.typed('groupId').value || config.typed('groups').value);
  if (usesGroups) checkGroupsAllowed({ scope: memory.stores.scope, graphScope });
  const outputSchema = config.jsonObject('outputSchema');
  const reviewSeconds = Math.min(config.number('reviewTimeout'), 100 * YEAR_SECONDS);
  return {
    name: config.text('name') || 'agent',
    description: config.text('description'),
    memory: { ...memory.stores, agentId },
    retentionDays: memory.retentionDays,
    meaningModels: memory.meaningModels,
    whenBusy: config.choice('whenBusy'),
    context: config.choice('context'),
    contextSize: config.number('contextSize'),
    maxIterations: config.number('maxIterations'),
    tokenLimit: config.number('tokenLimit'),
    maxInputChars: Math.min(config.number('maxInputChars'), LIMITS.messageChars),
    timeoutMs: config.timer('timeout'),
    reviewTimeoutMs: Math.round(reviewSeconds * 1000),
    memoryTools: config.choice('memoryTools'),
    usesGroups,
    graphEnabled: config.flag('persistentMemoryEnabled'),
    graphScope,
    learn: config.flag('learn'),
    learnFromReplies: config.flag('learnFromReplies'),
    exclusiveRelations: parseExclusiveRelations(config.text('exclusiveRelations')),
    learnInstruction: config.text('learnInstruction'),
    entityTypes: listIn(config.text('entityTypes')),
    relationTypes: listIn(config.text('relationTypes')),
    graphTool: config.flag('graphTool'),
    shares: readShares(config),
    recallEnabled: config.flag('recallEnabled'),
    memoryBudget: config.number('memoryBudget'),
    toolIds: config.ids('tools'),
    subAgentIds: config.ids('subAgents'),
    mcpServerIds: config.ids('mcpServers'),
    outputSchema: outputSchema ? new UserSchema('"outputSchema"', outputSchema) : null,
    tracePrompts: config.flag('tracePrompts'),
  };
}
