import type { ModelRequest, Reply } from '../../harness/model-server';
import { atMost, expectCount, milliseconds, type Row } from '../speed/bench';
import { range } from '../speed/corpus';
import { markerOf } from './first-format';
import { fullAgent, millisecondsOf } from './waiting';

const USERS = 200;
const TURNS = 5;
const BLOCKS = ['facts', 'summary', 'graph', 'recalled'];

const markersIn = (value: unknown): string[] => [...new Set(JSON.stringify(value).match(/marker\d+x/g))];

/** Puts the user's marker into every kind of memory. */
function replyTo({ schemaName, tools, last, lastUser }: ModelRequest): Reply {
  const [marker] = markersIn(lastUser);
  const evidence = `I like ${marker}`;
  if (schemaName) return { json: { relationships: [{ source: 'user', type: 'likes', target: marker, evidence }] } };
  if (tools.length === 0 || last.role === 'tool') return `It is about ${marker}.`;
  const write = { name: 'memory_write', input: { key: 'likes', value: marker } };
  return { toolCalls: [lastUser.endsWith('0') ? write : { name: 'memory_search', input: { query: 'pumps' } }] };
}

export const crowd: Row = {
  name: 'crowd',
  title: `${USERS} users at once in sessions of one name, each with a private marker`,
  async measure(bench) {
    const users = range(bench.scaled(USERS));
    const mixed = { prompts: 0, reads: 0 };
    const supplied = new Set<string>();
    bench.intercept = (request) => {
      if (markersIn(request.body).length > 1) mixed.prompts += 1;
      for (const block of BLOCKS) if (request.system.includes(`</${block}`)) supplied.add(block);
      return replyTo(request);
    };
    const red = await bench.nodeRed();
    await red.deploy(fullAgent('bot', { context: 'summary', contextSize: 2, tracePrompts: true }));
    const time = await millisecondsOf(async () => {
      for (const turn of range(TURNS)) {
        const messages = users.map((user) => ({
          payload: `I like ${markerOf(user)} pumps ${turn}`,
          userId: user,
          sessionId: 'home',
        }));
        await red.call('sendAll', 'bot', messages);
        if (turn % 2 === 1) await red.run('bot', 'flush');
      }
    });
    expectCount('kinds of memory in prompts', supplied.size, BLOCKS.length);
    for (const user of users) {
      const ids = { userId: user, sessionId: 'home' };
      const reads = ['events.list', 'graph.get', 'facts.list'].map((action) => ({ action, payload: {}, ...ids }));
      for (const seen of await red.call('sendAll', 'bot-action', reads))
        if (markersIn(seen).join() !== markerOf(user)) mixed.reads += 1;
    }
    return [
      { what: `${users.length * TURNS} turns with their jobs`, figure: milliseconds(time) },
      atMost("prompts with another's marker", mixed.prompts, 0, 'found'),
      atMost('traces, graphs or facts that are not their own', mixed.reads, 0, 'found'),
    ];
  },
};
