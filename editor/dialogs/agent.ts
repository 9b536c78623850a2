import { outputCount, usesOutput } from '../canvas/agent-outputs';
import { showBrainBadges } from '../canvas/brain-badge';
import { keepAgentsCurrent } from '../canvas/keep-agents-current';
import { agentProperties } from './agent/agent-defaults';
import { chooseDefaultMemory } from './agent/default-memory';
import { prepareInstruction } from './agent/instruction-input';
import { prepareMemoryChange } from './agent/memory-change';
import { prepareMemorySection } from './agent/memory-section';
import { chosenIds, prepareNodeList } from './agent/node-list';
import { subAgentsProblem, toolsProblem } from './agent/reference-checks';
import { prepareServerList } from './agent/server-list';
import { DialogForm } from './form/dialog-form';
import { italicWhenNamed } from './form/node-label';
import { prepareTabs } from './form/tabs';
import {
  prepareAddressInputs,
  prepareJsonInput,
  prepareOptionalInput,
  prepareTypedInput,
  SOURCE_TYPES,
} from './form/typed-inputs';
import './agent/agent.css';

const OUTPUT_NAMES = ['reply', 'review', 'stream'];

let stopCanvasWork: (() => void)[] = [];
let tabs: Red.TabBar | undefined;

function prepareContext(form: DialogForm): void {
  form.onChange(['context'], () => {
    const mode = form.text('context');
    const isKnown = ['full', 'summary', 'lastn', 'none'].includes(mode);
    form.part('context-hint').text(isKnown ? form.node._(`hint.context.${mode}`) : '');
    form.row('contextSize').prop('hidden', mode === 'full' || mode === 'none');
  });
}

RED.nodes.registerType('agent', {
  category: 'agent',
  color: '#B9A9E3',
  icon: 'agent.svg',
  ...agentProperties,
  inputs: 1,
  // A new agent gets `defaults.outputs`. This is for a flow that omits it, whose extra wires would be cut on import.
  outputs: OUTPUT_NAMES.length,
  label() {
    return this.name || this._('paletteLabel');
  },
  labelStyle: italicWhenNamed,
  outputLabels(index) {
    return this._(`${usesOutput(this, index) ? 'output' : 'unusedOutput'}.${OUTPUT_NAMES[index]}`);
  },
  onpaletteadd() {
    stopCanvasWork = [showBrainBadges(), keepAgentsCurrent()];
  },
  onpaletteremove() {
    for (const stop of stopCanvasWork.splice(0)) stop();
  },
  oneditprepare() {
    const form = new DialogForm(this);
    form.prepare();
    tabs = prepareTabs(form);
    prepareInstruction(form);
    prepareTypedInput(form, 'userMessage', [...SOURCE_TYPES, 'str']);
    prepareTypedInput(form, 'userName', [...SOURCE_TYPES, 'str']);
    prepareOptionalInput(form, 'attachments', ['msg', 'flow', 'global', 'jsonata']);
    prepareAddressInputs(form);
    prepareContext(form);
    prepareMemorySection(form);
    prepareMemoryChange(form);
    prepareNodeList(form, 'tools', 'agent-tool', toolsProblem);
    prepareNodeList(form, 'subAgents', 'agent', subAgentsProblem);
    prepareServerList(form);
    prepareJsonInput(form, 'outputSchema', this._('option.textReply'));
    form.nameBlankChoice('memory', this._('option.defaultMemory'));
    form.nameBlankChoice('transcriptionModel', this._('option.noTranscription'));
    form.nameBlankChoice('backgroundModel', this._('option.sameModel'));
    form.nameBlankChoice('fallbackModel', this._('option.noFallback'));
    form.input('agentId').attr('placeholder', this.id);
  },
  oneditresize() {
    tabs?.resize();
  },
  oneditsave() {
    const form = new DialogForm(this);
    this.tools = chosenIds(form, 'tools');
    this.subAgents = chosenIds(form, 'subAgents');
    this.mcpServers = chosenIds(form, 'mcpServers');
    this.memoryShares ??= [];
    const stream = form.mayBeOn('stream');
    const { tools, subAgents, mcpServers } = this;
    this.outputs = outputCount(this.id, { tools, subAgents, mcpServers, stream });
    const history = chooseDefaultMemory(form);
    form.save();
    return { history };
  },
});
