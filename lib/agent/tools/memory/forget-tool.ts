import { forgetTurns } from '../../../deployment/forget-turns';
import { conversationWith } from '../../agent-handle';
import { fromLevel, type MemoryTool } from './memory-tool';

const MAX_TURNS = 20;

export const forgetTool: MemoryTool<{ about: string }> = {
  name: 'memory_forget',
  description:
    "Erase the speaker's earlier messages about one thing for good, with all that was learnt from them. Nothing of this turn is kept either. Use it only when they ask you to forget something.",
  properties: {
    about: { type: 'string', description: 'A few words, all of which were in the message that is to be forgotten' },
  },
  required: ['about'],
  isOffered: fromLevel('delete'),
  onlyConfirms: true,
  async run(agent, { about }, { journal: { state } }) {
    const found = await agent.client.call('turnsWithWords', { ...conversationWith(agent, state.caller), about });
    const runIds = found.filter((runId) => runId !== state.runId);
    if (runIds.length > MAX_TURNS)
      return `Nothing was forgotten, because ${runIds.length} turns hold these words. Ask for something narrower.`;
    // The request names what it wants forgotten.
    state.forgetsItself = true;
    await forgetTurns(agent, [...runIds, state.runId]);
    return runIds.length === 0
      ? 'No earlier turn of this speaker holds all these words. Try fewer words, or others.'
      : `Forgot ${runIds.length} earlier ${runIds.length === 1 ? 'turn' : 'turns'}, and this one. Do not repeat what they said.`;
  },
};
