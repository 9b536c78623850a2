import { LIMITS } from '../../../lib/common/limits';
import { AGENT_PROPERTIES } from '../../../nodes/agent/properties';
import { textOf } from '../../canvas/flow-nodes';
import { translatorFor } from '../../canvas/translator';
import { messagePropertyProblem, propertiesOf } from '../form/properties';
import { sharesProblem, subAgentsProblem, toolsProblem } from './reference-checks';

const t = translatorFor('agent');

const { defaults, upgrade } = propertiesOf(t, AGENT_PROPERTIES, {
  output: messagePropertyProblem,
  memoryShares: sharesProblem,
  tools: toolsProblem,
  subAgents: subAgentsProblem,
  agentId: (id) => (textOf(id).length > LIMITS.nameChars ? t('error.tooLong', { max: LIMITS.nameChars }) : undefined),
});

export const agentProperties = { defaults: { ...defaults, outputs: { value: 1 } }, upgrade };
