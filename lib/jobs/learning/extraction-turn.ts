import type { Speaker } from '../../graph/model/types';
import type { EarlierMessage } from '../../worker/operations/earlier-messages';
import { cut, sentLength, wholeWordsOf } from './cut-text';

export const LEARNT_MESSAGE_CHARS = 40_000;
const CHARS = { messageAndTools: 5_000, leastForTools: 1_000, reply: 1_000, learntReply: 1_500 };
const MAX_TOOL_RESULTS = 8;

/** A turn as its job stores it. The turns before it are read when the job runs, so `forget` has no copy to find. */
export interface ExtractionTurn {
  time: string;
  speaker: Speaker;
  message: string;
  /** How much of a very long message was left out. */
  unreadChars?: number;
  toolResults: { tool: string; text: string }[];
  reply: string;
  learnFromReplies: boolean;
}

/** All that one request shows of a conversation: a turn or a piece of it, and what helps to understand that. */
export interface Reading extends ExtractionTurn {
  earlier: EarlierMessage[];
  /** The related part of the graph, already quoted. */
  known: string;
}

export function cutToolResults(results: ExtractionTurn['toolResults'], room: number): ExtractionTurn['toolResults'] {
  return results.map(({ tool, text }) => ({ tool, text: cut(text, Math.floor(room / results.length)) }));
}

/** As much of a turn as is ever sent, which is also all that its job stores. */
export function cutTurn(turn: ExtractionTurn): ExtractionTurn {
  const message = wholeWordsOf(turn.message, LEARNT_MESSAGE_CHARS);
  const forTools = Math.max(CHARS.leastForTools, CHARS.messageAndTools - sentLength(message));
  return {
    ...turn,
    message,
    unreadChars: turn.message.length - message.length,
    reply: cut(turn.reply, turn.learnFromReplies ? CHARS.learntReply : CHARS.reply),
    toolResults: cutToolResults(turn.toolResults.slice(-MAX_TOOL_RESULTS), forTools),
  };
}
