import { AgentError } from '../../common/agent-error';
import { formatCount } from '../../common/limits';
import type { EarlierMessage } from '../../worker/operations/earlier-messages';
import { cut, cutMiddle, piecesOf, sentLength } from './cut-text';
import { extractionRequest } from './extraction-request';
import { cutToolResults, type ExtractionTurn, type Reading } from './extraction-turn';
import type { Vocabulary } from './vocabulary';

/** What each part of a request may take. In a small window they all shrink alike. */
const FULL = { known: 1_600, earlier: 1_600, piece: 4_000, tools: 1_000, reply: 1_500 };
const FULL_ROOM = Object.values(FULL).reduce((sum, chars) => sum + chars);
/** For the tags of the parts that may be absent. */
const TAG_CHARS = 60;
const LEAST_ROOM = 600;

export interface ReadingPlan {
  /** One for each request, still without the graph's part. */
  readings: Omit<Reading, 'known'>[];
  knownChars: number;
}

function roomFor(turn: ExtractionTurn, vocabulary: Vocabulary, promptChars: number): number {
  const toolResults = turn.toolResults.map(({ tool }) => ({ tool, text: '' }));
  const blank = { ...turn, message: '', reply: '…', toolResults, earlier: [], known: '' };
  const needed = JSON.stringify(extractionRequest(blank, vocabulary)).length + TAG_CHARS;
  if (promptChars - needed >= LEAST_ROOM) return promptChars - needed;
  throw new AgentError(
    'model-error',
    `Learning needs a prompt of ${formatCount(needed + LEAST_ROOM)} characters, and the background model takes ${formatCount(promptChars)}. Raise its context size or its maximum prompt size, or shorten the agent's learning instruction.`,
  );
}

/** Short messages leave their share to the long ones. */
function fitEarlier(messages: EarlierMessage[], room: number): EarlierMessage[] {
  let left = room;
  const fitted = messages.map((message) => ({ ...message }));
  for (const [index, message] of fitted.toSorted((a, b) => a.text.length - b.text.length).entries()) {
    const label = sentLength(`${message.by}: \n`);
    message.text = cutMiddle(message.text, Math.max(1, Math.floor(left / (fitted.length - index)) - label));
    left -= label + sentLength(message.text);
  }
  return left >= 0 ? fitted : [];
}

/** Splits a turn into requests that fit. Each piece follows on the one before; tools and reply go with the last. */
export function planReadings(
  turn: ExtractionTurn,
  earlier: EarlierMessage[],
  vocabulary: Vocabulary,
  promptChars: number,
): ReadingPlan {
  const scale = Math.min(1, roomFor(turn, vocabulary, promptChars) / FULL_ROOM);
  const share = (part: keyof typeof FULL): number => Math.floor(FULL[part] * scale);
  const pieces = piecesOf(turn.message, share('piece'));
  const readings = pieces.map((message, index) => {
    const isLast = index === pieces.length - 1;
    const before = index === 0 ? earlier : [{ by: 'user', text: pieces.slice(0, index).join('') }];
    const forTools = share('piece') + share('tools') - sentLength(message);
    return {
      ...turn,
      message,
      earlier: fitEarlier(before, share('earlier')),
      toolResults: isLast ? cutToolResults(turn.toolResults, forTools) : [],
      reply: isLast ? cut(turn.reply, share('reply')) : '',
    };
  });
  return { readings, knownChars: share('known') };
}
