import { MEMORY_PROPERTIES } from '../../../nodes/agent-memory/properties';
import { CONFIG_VERSION, upgradeProperties } from '../../../nodes/common/upgrade-properties';
import { nodeOfType, nodesOfType, textOf } from '../../canvas/flow-nodes';
import { translatorFor } from '../../canvas/translator';
import { DialogForm } from '../form/dialog-form';

const t = translatorFor('agent');

const DEFAULTS = upgradeProperties(MEMORY_PROPERTIES, {});

function isPlain(memory: Red.Node): boolean {
  const saved = upgradeProperties(MEMORY_PROPERTIES, memory);
  const isDefault = (property: string): boolean => textOf(saved[property]) === textOf(DEFAULTS[property]);
  return (
    !memory.z && !memory.d && Object.keys(DEFAULTS).every((property) => property === 'name' || isDefault(property))
  );
}

function addPlainMemory(): Red.Node {
  const _def = RED.nodes.getType('agent-memory')!;
  const identity = {
    id: RED.nodes.id(),
    type: 'agent-memory',
    name: t('defaultMemory'),
    configVersion: CONFIG_VERSION,
  };
  const memory = { ...DEFAULTS, ...identity, _def, _: translatorFor('agent-memory'), users: [], changed: true };
  RED.nodes.add(memory);
  RED.editor.validateNode(memory);
  return memory;
}

/** Gives an agent that has no memory one with every default. Returns the steps of undo for that. */
export function chooseDefaultMemory(form: DialogForm): Red.HistoryEvent[] {
  if (form.configId('memory') !== '') return [];
  const existing = nodesOfType('agent-memory').find(isPlain);
  const { id } = existing ?? addPlainMemory();
  form.input('memory').append(new Option(id, id)).val(id);
  return existing ? [] : [{ t: 'add', nodes: [id] }];
}

/** A blank memory is no problem while Done is still to come. */
export function validateMemory(this: Red.Node, id: unknown, _options: unknown): boolean | string {
  if (id === '_ADD_' || textOf(id) === '') return new DialogForm(this).isOpen() || !this.model || t('error.noMemory');
  const memory = nodeOfType('agent-memory', id);
  return (memory && memory.valid !== false) || t('error.invalidMemory');
}
