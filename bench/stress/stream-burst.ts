import { atMost, expectCount, type Finding, type Row } from '../speed/bench';
import { benchAgent } from '../speed/bench-node-red';

const LONGEST_STOP_MS = 100;

function burstOf(chunks: number): string {
  const event = (delta: object, finish_reason: string | null): string =>
    `data: ${JSON.stringify({ id: 'burst', choices: [{ index: 0, delta, finish_reason }] })}\n\n`;
  return `${event({ content: 'x' }, null).repeat(chunks)}${event({}, 'stop')}data: [DONE]\n\n`;
}

export const streamBurst: Row = {
  name: 'stream-burst',
  title: "The longest stop of Node-RED's event loop while a model streams one-character chunks in one burst",
  async measure(bench) {
    const red = await bench.nodeRed();
    const streaming = benchAgent('bot', { stream: true, wires: [['end'], [], ['pieces']] });
    await red.deploy(streaming, { id: 'pieces', type: 'debug', active: false });
    bench.intercept = ({ lastUser }) => ({
      raw: burstOf(Number(lastUser)),
      headers: { 'content-type': 'text/event-stream' },
    });
    await red.call('time', 'bot', [{ payload: '100' }]);
    const findings: Finding[] = [];
    for (const chunks of [10_000, 100_000].map((count) => bench.scaled(count))) {
      await red.call('watchEventLoop');
      await red.call('time', 'bot', [{ payload: String(chunks), sessionId: chunks }]);
      findings.push(atMost(`${chunks} chunks`, (await red.call('eventLoopDelays')).worst, LONGEST_STOP_MS, 'ms'));
      expectCount('characters', String(await red.call('lastPayload')).length, chunks);
    }
    return findings;
  },
};
