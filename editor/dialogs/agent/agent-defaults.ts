import { LIMITS } from '../../../lib/common/limits';
import { AGENT_PROPERTIES } from '../../../nodes/agent/properties';
import { textOf } from '../../canvas/flow-nodes';
import { translatorFor } from '../../canvas/translator';
import { groupChecks } from '../form/groups-check';
import { jsonSchemaProblem, messagePropertyProblem, propertiesOf } from '../form/properties';
import { validateMemory } from './default-memory';
import { serversProblem, sharesProblem, subAgentsProblem, toolsProblem } from './reference-checks';

const t = translatorFor('agent');

const { defaults, upgrade } = propertiesOf(t, AGENT_PROPERTIES, {
  output: messagePropertyProblem,
  ...groupChecks((agent) => agent),
  outputSchema: jsonSchemaProblem,
  mcpServers: serversProblem,
  memoryShares: sharesProblem,
  tools: toolsProblem,
  subAgents: subAgentsProblem,
  agentId: (id) => (textOf(id).length > LIMITS.nameChars ? t('error.tooLong', { max: LIMITS.nameChars }) : undefined),
});

const memory = { value: '', type: 'agent-memory', validate: validateMemory };

export const agentProperties = { defaults: { ...defaults, memory, outputs: { value: 1 } }, upgrade };
