import type { Agent } from '../../agent/agent';
import type { RunInfo, TurnResult } from '../../agent/turn/turn-types';
import { distinct } from '../../common/collections';
import { identify, type Identity } from '../identify';
import type { Visit } from '../visit';
import { askPlainly } from './ask-plainly';
import { Completion, type Reply } from './completion';
import { findModel, plainNameOf } from './models';
import { type Chat, readChat } from './read-chat';
import { checkChatRequest } from './request-schema';

function textOf(result: TurnResult): string {
  if (result.status === 'replied')
    return typeof result.output === 'string' ? result.output : JSON.stringify(result.output);
  const tools = distinct(result.reviews.map(({ tool }) => tool)).join(', ');
  return `This needs a person's approval first (${tools}). It has been sent for review, and will run if it is approved.`;
}

async function askAgent(
  agent: Agent,
  { message, brought }: Chat,
  identity: Identity,
  signal: AbortSignal,
  stream: Completion | null,
): Promise<Reply> {
  let streamedStep: number | undefined;
  function onText(piece: string, { iterations }: RunInfo): void {
    // What the model said before it used a tool has gone out already.
    stream?.write(streamedStep === undefined || streamedStep === iterations ? piece : `\n\n${piece}`);
    streamedStep = iterations;
  }
  // A reply that must match a schema may yet be corrected.
  const streams = stream !== null && !agent.settings.outputSchema;
  const arrival = { origin: undefined, signal, brought, onText: streams ? onText : undefined };
  const result = await agent.submit({ ...message, ...identity }, arrival);
  if (result.status === 'paused') agent.announce(result);
  const { runId, usage, finishReason, sources } = result.run;
  return {
    text: textOf(result),
    wasStreamed: result.status === 'replied' && streamedStep !== undefined,
    calls: (result.status === 'replied' && result.calls) || [],
    isCutOff: finishReason === 'length',
    usage,
    agent: { runId, sources },
  };
}

/** Answers a request to `/v1/chat/completions`. */
export async function serveChat({ agent, holder, request, response, body, signal }: Visit): Promise<void> {
  const asked = checkChatRequest(body, 'body');
  const isPlain = findModel(agent, asked.model).id === plainNameOf(agent);
  const identity = identify(agent, holder, request.headers, asked.user);
  const chat = readChat(asked, identity.caller.userId);
  const completion = new Completion(response, asked);
  const onText = asked.stream ? (piece: string): void => completion.write(piece) : undefined;
  completion.end(
    isPlain
      ? await askPlainly(agent, chat, identity.caller, { signal, onText })
      : await askAgent(agent, chat, identity, signal, asked.stream ? completion : null),
  );
}
