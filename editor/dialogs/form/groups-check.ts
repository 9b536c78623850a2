import { isEnvReference, nodeOfType } from '../../canvas/flow-nodes';
import { translatorFor } from '../../canvas/translator';
import { DialogForm } from './dialog-form';
import { type Check, isBlank, typedCheck } from './properties';

const t = translatorFor('agent');

function scopeProblem(agent: Red.Node): string | undefined {
  const memoryId = DialogForm.currentValue(agent, 'memory');
  const scope = nodeOfType('agent-memory', memoryId)?.scope;
  if (scope !== 'user' && ![memoryId, scope].some(isEnvReference)) return t('error.groupsNeedUserScope');
  return DialogForm.currentValue(agent, 'graphScope') === 'agent' ? t('error.groupsNeedOwnGraphs') : undefined;
}

/** The checks of `groupId` and `groups`, on a node that uses the memory of the agent that `agentOf` finds. */
export function groupChecks(agentOf: (node: Red.Node) => Red.Node | undefined): Record<'groupId' | 'groups', Check> {
  const checkOf =
    (property: string): Check =>
    (value, node) => {
      const agent = isBlank(value) ? undefined : agentOf(node);
      return typedCheck(t, property, false)(value, node) ?? (agent && scopeProblem(agent));
    };
  return { groupId: checkOf('groupId'), groups: checkOf('groups') };
}
