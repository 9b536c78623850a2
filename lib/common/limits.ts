import { AgentError } from './agent-error';

export const LIMITS = {
  messageChars: 1_000_000,
  nameChars: 256,
  valueChars: 32_000,
  factsInScope: 10_000,
  factsInPromptChars: 32_000,
  jsonDepth: 64,
  waitingTurns: 1_000,
  toolResultChars: 32_000,
  subAgentDepth: 5,
  fileBytes: 25 * 1024 * 1024,
  documentChars: 5_000_000,
  attachments: 10,
  endpointRequestBytes: 30 * 1024 * 1024,
  groups: 50,
} as const;

export function formatCount(count: number): string {
  return count.toLocaleString('en-US');
}

/** `what` opens the sentence, as in "The message". */
export function checkLength(what: string, text: string, limit: number): void {
  if (text.length <= limit) return;
  throw new AgentError(
    'limit-exceeded',
    `${what} has ${formatCount(text.length)} characters; the limit is ${formatCount(limit)}. Shorten it.`,
  );
}
