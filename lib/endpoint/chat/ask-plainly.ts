import type { AgentHandle } from '../../agent/agent-handle';
import { checkAttachments, readMessage } from '../../agent/attachments/read-attachments';
import { charsOfMessages } from '../../agent/prompt/fit-messages';
import { alternating, replayTurn } from '../../agent/prompt/replay';
import { withFiles } from '../../agent/prompt/shown-files';
import { checkTokenLimit } from '../../agent/scheduling/token-limit';
import { replayBrought } from '../../agent/turn/brought/brought-history';
import { formatOf, schemaInstruction } from '../../agent/turn/structured-reply';
import { withFallback } from '../../agent/turn/with-fallback';
import { AgentError } from '../../common/agent-error';
import type { Caller } from '../../common/ids';
import { checkLength, formatCount } from '../../common/limits';
import { joinTexts } from '../../memory/memory-block';
import type { ModelCall } from '../../model/model-types';
import type { Reply } from './completion';
import type { Chat } from './read-chat';

async function promptOf(
  agent: AgentHandle,
  { message, brought }: Chat,
  signal: AbortSignal,
): Promise<Pick<ModelCall, 'system' | 'messages' | 'format'>> {
  checkLength('The message', message.text, agent.settings.maxInputChars);
  checkAttachments(message.attachments);
  const { text, files } = await readMessage(agent, message, signal);
  if (text.trim() === '') throw new AgentError('invalid-input', 'The message is empty. Send some text.');
  const history = (await replayBrought(agent, brought.turns, signal)).flatMap(({ messages }) => messages);
  const current = withFiles(replayTurn([{ method: 'agent.request', content: { text } }, ...brought.steps]), files);
  const wanted = brought.replySchema && { schema: brought.replySchema };
  const system = joinTexts([brought.instruction, wanted ? schemaInstruction(wanted) : '']);
  const messages = alternating([...history, ...current]);
  const chars = system.length + charsOfMessages(messages);
  if (chars <= agent.model.maxPromptChars) return { system, messages, format: wanted && formatOf(wanted) };
  throw new AgentError(
    'limit-exceeded',
    `The messages have ${formatCount(chars)} characters; the model's limit (maxPromptChars) is ${formatCount(agent.model.maxPromptChars)}.`,
  );
}

/** The agent's model alone: no instruction, memory or tools of the agent, and nothing stored but the count of tokens. */
export async function askPlainly(
  agent: AgentHandle,
  chat: Chat,
  caller: Caller,
  { signal, onText }: Pick<ModelCall, 'signal' | 'onText'>,
): Promise<Reply> {
  await checkTokenLimit(agent, caller);
  const { timeoutMs, memory } = agent.settings;
  const { tools, mustCallTool } = chat.brought;
  let wasStreamed = false;
  const call: ModelCall = { ...(await promptOf(agent, chat, signal)), tools, mustCallTool, timeoutMs, signal };
  if (onText) {
    call.onText = (piece) => {
      wasStreamed = true;
      onText(piece);
    };
  }
  const { model, answer } = await withFallback(agent.model, agent.fallbackModel, {
    mayRepeat: () => !wasStreamed,
    warn: (message) => agent.warn(message),
    attempt: async (tried, retries) => ({ model: tried.name, answer: await tried.call({ ...call, retries }) }),
  });
  const usage = { ...answer.usage, cachedTokens: answer.cachedTokens };
  const counted = { purpose: 'plain', model, usage, durationMs: answer.durationMs } as const;
  await agent.client.call('countCall', { agentId: memory.agentId, caller, call: counted });
  const calls = answer.parts.flatMap((part) =>
    part.type === 'tool-call' ? [{ callId: part.toolCallId, tool: part.toolName, input: part.input }] : [],
  );
  return { text: answer.text, wasStreamed, calls, isCutOff: answer.cutOff, usage };
}
