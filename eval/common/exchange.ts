import { mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { type ModelRequest, type Reply, startModelServer } from '../../harness/model-server';
import { realNow } from '../../harness/real-time';
import { messageOf } from '../../lib/common/agent-error';
import { replyOf, requestId, requestsText } from './exchange-files';

const ANSWERS = '.answers.json';

export interface Exchange {
  /** OpenAI-style, with `/v1`. */
  url: string;
  /** What the next rounds' files are named after. */
  stage: string;
  close(): Promise<void>;
}

/**
 * A model server for a model that has no API. Requests gather until none has come for `quietMs`, go to
 * `<stage>-<n>.requests.md`, and wait for `<stage>-<n>.answers.json`. What is left unanswered goes to the next round.
 * Answers already in the folder are used at once, so a run that was stopped goes on where it was.
 */
export async function startExchange(folder: string, quietMs = 5_000): Promise<Exchange> {
  mkdirSync(folder, { recursive: true });
  const answers = new Map<string, unknown>();
  const waiting = new Map<string, { request: ModelRequest; senders: ((reply: Reply) => void)[] }>();
  const read = new Set<string>();
  let lastNews = realNow();
  let awaited: string | undefined;
  let lastComplaint = '';

  function readAnswers(): void {
    for (const file of readdirSync(folder).filter((name) => name.endsWith(ANSWERS) && !read.has(name))) {
      try {
        const given = JSON.parse(readFileSync(join(folder, file), 'utf8')) as Record<string, unknown>;
        for (const [id, answer] of Object.entries(given)) answers.set(id, answer);
        read.add(file);
      } catch (error) {
        const complaint = `${file} is not whole JSON yet: ${messageOf(error)}`;
        if (complaint !== lastComplaint) console.log((lastComplaint = complaint));
      }
    }
  }

  function writeRound(): void {
    let round = 1;
    while (read.has(`${exchange.stage}-${round}${ANSWERS}`)) round++;
    awaited = `${exchange.stage}-${round}${ANSWERS}`;
    const file = resolve(folder, `${exchange.stage}-${round}.requests.md`);
    const requests = [...waiting].map(([id, { request }]): [string, ModelRequest] => [id, request]);
    writeFileSync(file, requestsText(requests, resolve(folder, awaited)));
    console.log(`${requests.length} requests wait in ${file}`);
  }

  function poll(): void {
    readAnswers();
    for (const [id, { senders }] of waiting) {
      if (!answers.has(id)) continue;
      for (const send of senders) send(replyOf(answers.get(id)));
      waiting.delete(id);
      lastNews = realNow();
    }
    const isFree = awaited === undefined || read.has(awaited);
    if (isFree && waiting.size > 0 && realNow() - lastNews >= quietMs) writeRound();
  }

  const script = (request: ModelRequest): Promise<Reply> =>
    new Promise((send) => {
      const id = requestId(request);
      waiting.set(id, { request, senders: [...(waiting.get(id)?.senders ?? []), send] });
      lastNews = realNow();
    });
  const server = await startModelServer({ script, record: false });
  const timer = setInterval(poll, quietMs / 10);
  const exchange: Exchange = { url: server.url, stage: 'round', close: () => (clearInterval(timer), server.close()) };
  return exchange;
}
