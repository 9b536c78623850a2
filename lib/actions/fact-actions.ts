import { allFacts } from '../agent/all-facts';
import { mapInBatches } from '../common/batches';
import { toJson } from '../common/json';
import { checkLength, LIMITS } from '../common/limits';
import { validator } from '../common/validator';
import { readsGroups } from '../memory/audience';
import { type Fact, type FactInput, FACTS_CHECKED_AT_ONCE, isHiddenKey } from '../memory/facts/fact-rules';
import { type Action, optionalArguments, userConversationOf } from './action-request';

const KEY = { type: ['string', 'number'] };
const FOR_GROUP = { type: 'boolean' };

const checkFact = validator<Omit<FactInput, 'key'> & { key: string | number }>({
  type: 'object',
  required: ['key', 'value'],
  properties: { key: KEY, value: true, kind: { type: ['string', 'null'] }, forGroup: FOR_GROUP },
});
const checkKey = validator<{ key: string | number; forGroup?: boolean }>({
  type: 'object',
  required: ['key'],
  properties: { key: KEY, forGroup: FOR_GROUP },
});
const listArguments = optionalArguments<{ hidden: boolean }>({ hidden: { type: 'boolean' } });

function factOf(payload: unknown, place: string): FactInput {
  const { key, kind, value, forGroup } = checkFact(payload, place);
  return { key: String(key), kind, forGroup, value: toJson(`${place}.value`, value) };
}

function keyIn(payload: unknown): { key: string; forGroup?: boolean } {
  const { forGroup, ...given } = checkKey(payload);
  const key = String(given.key);
  checkLength('The fact key', key, LIMITS.nameChars);
  return { key, forGroup };
}

export const factActions = {
  async 'facts.set'(request) {
    const { agent, payload } = request;
    const isList = Array.isArray(payload);
    const facts = isList
      ? await mapInBatches(payload, FACTS_CHECKED_AT_ONCE, (fact, index) => factOf(fact, `payload[${index}]`))
      : [factOf(payload, 'payload')];
    const conversation = userConversationOf(request);
    const stored = facts.length > 0 ? await agent.client.call('setFacts', { ...conversation, facts }) : [];
    return isList ? stored : stored[0];
  },

  'facts.get': (request) =>
    request.agent.client.call('getFact', { ...userConversationOf(request), ...keyIn(request.payload) }),

  'facts.delete': (request) =>
    request.agent.client.call('deleteFact', { ...userConversationOf(request), ...keyIn(request.payload) }),

  async 'facts.list'(request) {
    const { client } = request.agent;
    const conversation = userConversationOf(request);
    const { hidden = false } = listArguments(request.payload);
    const own = await allFacts(client, conversation, hidden);
    if (!readsGroups(conversation.audience)) return own;
    // In a group, the member's visible facts are among the group's.
    const isListed = ({ key }: Fact): boolean => conversation.audience.groupId === null || isHiddenKey(key);
    return [...own.filter(isListed), ...(await client.call('groupFacts', conversation))];
  },
} satisfies Record<string, Action>;
