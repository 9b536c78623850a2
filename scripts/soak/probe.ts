// Runs inside Node-RED. HTTP nodes would hide a second reply, and a redeploy drops messages on any wire, so messages
// are handed straight to the agent, and whatever reaches the node after it or Catch goes into a ledger.
import { appendFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Response } from 'express';
import type { NodeAPI, NodeMessage } from 'node-red';

export const LEDGER_FILE = 'outcomes.jsonl';

/** In the place of a message's id, for a document that was not stored. */
export const DOCUMENT_ID = 'document';

export type Outcome = { soakId: string } & ({ runId: string; text: string } | { code: string; message: string });

interface Delivery {
  destination: { id: string };
  msg: { soakId: string; payload: string; agent: { runId: string }; error: { code: string; message: string } };
}

function outcomeOf({ destination, msg }: Delivery): Outcome | undefined {
  const { soakId, payload, agent, error } = msg;
  if (destination.id === 'action-catch') return { soakId: DOCUMENT_ID, code: error.code, message: error.message };
  if (destination.id === 'reply') return { soakId, runId: agent.runId, text: payload };
  return destination.id === 'catch' ? { soakId, code: error.code, message: error.message } : undefined;
}

export function probe(RED: NodeAPI): void {
  const waiting = new Map<string, Response>();

  RED.hooks.add('onReceive', (event) => {
    const outcome = outcomeOf(event as unknown as Delivery);
    if (!outcome) return;
    appendFileSync(join(RED.settings.userDir!, LEDGER_FILE), `${JSON.stringify(outcome)}\n`);
    waiting.get(outcome.soakId)?.json({});
    waiting.delete(outcome.soakId);
  });

  async function deliver(nodeId: string, msg: NodeMessage): Promise<void> {
    while (!RED.nodes.getNode('agent') || !RED.nodes.getNode(nodeId)) await sleep(1);
    RED.nodes.getNode(nodeId).receive(msg);
  }

  RED.httpAdmin.post('/soak', ({ body }, response) => {
    waiting.set(body.soakId, response);
    if (body.document)
      void deliver('action', {
        ...body,
        action: 'documents.add',
        payload: { name: 'manual.txt', content: body.document },
      });
    void deliver('agent', body);
  });
}
