import { messageOf } from '../../lib/common/agent-error';
import { LIMITS } from '../../lib/common/limits';
import { atMost, type Bench, type Finding, type Row } from '../speed/bench';
import type { BenchNodeRed } from '../speed/bench-node-red';
import { messageAt } from '../speed/corpus';
import { EXPORTING_AGENT, exportOf } from './export-of';
import { fullAgent, waitDuring } from './waiting';

const HEAP_MB = 256;
const LONGEST_WAIT_MS = 250;

const scattered = (first: number, count: number) => (index: number) =>
  String.fromCodePoint(first + ((Math.imul(index, index + 0x9e3779b1) >>> 8) % count));

/** Each gives the piece of a text at an index. */
const TEXTS: Record<string, (index: number) => string> = {
  prose: (index) => `${messageAt(index).text} `,
  'unique words': (index) => `w${index.toString(36)} `,
  Hangul: scattered(0xac00, 11_172),
  Chinese: scattered(0x4e00, 20_000),
  'combining marks': (index) => (index === 0 ? 'a' : '\u0301\u0323'),
  'starts of secrets': (index) =>
    ['eyJaaaaaaaa', '://a:', 'sk-', '-----BEGIN PRIVATE KEY-----', '1234567890:'][index % 5]!,
};

function exportWith(text: string, userId: string): object {
  const whose = { agentId: EXPORTING_AGENT, sessionId: 'old', userId, runId: userId, time: new Date().toISOString() };
  const events = [{ ...whose, id: userId, method: 'agent.request', content: { text, imported: true } }];
  return exportOf({ events });
}

/** The payload by action. Those marked may refuse so long a text. */
const WAYS: [action: string, payloadOf: (text: string, userId: string) => unknown, mayRefuse?: true][] = [
  ['turn', (text) => text],
  ['messages.add', (text) => ({ role: 'user', text })],
  ['import', exportWith],
  ['documents.add', (content) => ({ name: 'long.txt', content })],
  ['context', (text) => text],
  ['recall', (query) => ({ query })],
  ['documents.search', (query) => ({ query }), true],
  ['graph.query', (entity) => ({ entity }), true],
  ['graph.merge', (name) => ({ entities: [{ name }] }), true],
  ['facts.set', (value) => ({ key: 'long', value }), true],
  ['export', (_text, userId) => ({ userId })],
  ['forget', (_text, userId) => ({ userId })],
];

function textOf(pieceAt: (index: number) => string, length: number): string {
  let text = '';
  for (let index = 0; text.length < length; index++) text += pieceAt(index);
  return text.slice(0, length);
}

async function take(red: BenchNodeRed, action: string, userId: string): Promise<void> {
  await red.call('time', action === 'turn' ? 'bot' : 'bot-action', [{ action, userId }]);
  // A search waits for what is still being indexed.
  await red.call('time', 'bot', [{ payload: 'And what about the pump?', userId }]);
}

async function measureText(bench: Bench, name: string, text: string): Promise<Finding[]> {
  const red = await bench.nodeRed({ heapMegabytes: HEAP_MB });
  await red.deploy(fullAgent('bot'));
  const waits = new Map<string, number>();
  let before = 0;
  // The first round loads the code.
  for (const [userId, content] of [
    ['short', 'A few words'],
    ['long', text],
  ] as const) {
    before = await red.call('residentBytes');
    for (const [action, payloadOf, mayRefuse] of WAYS) {
      await red.call('hold', payloadOf(content, userId));
      const work = (): Promise<void> =>
        take(red, action, userId).catch((error: unknown) => {
          if (!mayRefuse || !/limit|at most|more than/.test(messageOf(error))) throw error;
        });
      waits.set(action, await waitDuring(red, 'bot', work));
    }
  }
  const growth = ((await red.call('peakResidentBytes')) - before) / 1e6;
  await red.nodeRed.dispose();
  const longest = [...waits].sort(([, a], [, b]) => b - a).slice(0, 3);
  return [
    ...longest.map(([action, wait]) => atMost(`${name}: ${action}`, wait, LONGEST_WAIT_MS, 'ms')),
    atMost(`${name}: resident, at its peak`, growth, HEAP_MB, 'MB more'),
  ];
}

export const longText: Row = {
  name: 'long-text',
  title: `Another user's wait while one sends the longest legal text, with a ${HEAP_MB} MB heap: the worst of ${WAYS.length} ways`,
  async measure(bench) {
    const findings: Finding[] = [];
    for (const [name, pieceAt] of Object.entries(TEXTS))
      findings.push(...(await measureText(bench, name, textOf(pieceAt, bench.scaled(LIMITS.messageChars)))));
    return findings;
  },
};
