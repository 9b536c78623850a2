import { checkLength, LIMITS } from '../common/limits';
import { toJson } from '../common/json';
import { validator } from '../common/validator';
import type { FactInput } from '../memory/facts/fact-rules';
import { type Action, optionalArguments, userConversationOf } from './action-request';

const KEY = { type: ['string', 'number'] };

const checkFact = validator<Omit<FactInput, 'key'> & { key: string | number }>({
  type: 'object',
  required: ['key', 'value'],
  properties: { key: KEY, value: true, kind: { type: ['string', 'null'] } },
});
const checkKey = validator<{ key: string | number }>({ type: 'object', required: ['key'], properties: { key: KEY } });
const listArguments = optionalArguments<{ hidden: boolean }>({ hidden: { type: 'boolean' } });

function factOf(payload: unknown, place: string): FactInput {
  const { key, kind, value } = checkFact(payload, place);
  return { key: String(key), kind, value: toJson(`${place}.value`, value) };
}

function keyOf(payload: unknown): string {
  const key = String(checkKey(payload).key);
  checkLength('The fact key', key, LIMITS.nameChars);
  return key;
}

export const factActions = {
  async 'facts.set'(request) {
    const { agent, payload } = request;
    const isList = Array.isArray(payload);
    const facts = isList
      ? payload.map((fact, index) => factOf(fact, `payload[${index}]`))
      : [factOf(payload, 'payload')];
    const conversation = userConversationOf(request);
    const stored = facts.length > 0 ? await agent.client.call('setFacts', { ...conversation, facts }) : [];
    return isList ? stored : stored[0];
  },

  'facts.get': (request) =>
    request.agent.client.call('getFact', { ...userConversationOf(request), key: keyOf(request.payload) }),

  'facts.delete': (request) =>
    request.agent.client.call('deleteFact', { ...userConversationOf(request), key: keyOf(request.payload) }),

  'facts.list': (request) =>
    request.agent.client.call('listFacts', {
      ...userConversationOf(request),
      hidden: listArguments(request.payload).hidden ?? false,
    }),
} satisfies Record<string, Action>;
