import { createHash } from 'node:crypto';
import type { Prompt, PromptMessage } from '../providers/provider-types';

/** The form that the strictest server, Mistral's, demands, and so one that all take. */
export const PLAINEST_CALL_ID = /^[A-Za-z0-9]{9}$/;

/** Replaces the tool call ids that are repeated or not `valid`, the same way each time, so a cached prompt still matches. */
export function withCallIds(prompt: Prompt, valid: RegExp): Prompt {
  const used = new Set<string>();
  const latest = new Map<string, string>();

  function assign(original: string): void {
    let id = original;
    while (used.has(id) || !valid.test(id)) {
      id = createHash('sha256').update(`${used.size} ${id}`).digest('hex').slice(0, 9);
    }
    used.add(id);
    latest.set(original, id);
  }

  return prompt.map((message) => {
    if (message.role !== 'assistant' && message.role !== 'tool') return message;
    const content = message.content.map((part) => {
      if (part.type === 'tool-call') assign(part.toolCallId);
      return 'toolCallId' in part ? { ...part, toolCallId: latest.get(part.toolCallId) ?? part.toolCallId } : part;
    });
    return { ...message, content } as PromptMessage;
  });
}
