import { AgentError } from '../../../common/agent-error';
import { LIMITS } from '../../../common/limits';
import type { EventBody } from '../../../memory/events/event-types';
import type { AgentHandle } from '../../agent-handle';
import type { MessageParts } from '../../attachments/attachment';
import { checkAttachments, markerOf, readMessage, type ReadMessage } from '../../attachments/read-attachments';
import { type ReplayedTurn, replayPastTurn } from '../../prompt/replay';
import { withFiles } from '../../prompt/shown-files';
import type { BroughtTurn } from './brought-types';

function withMarkersAlone({ text, attachments }: MessageParts): ReadMessage {
  const markers = attachments.map((attachment) => markerOf('Attached file, not shown', attachment));
  return { text: [text, ...markers].filter(Boolean).join('\n'), files: [], warnings: [] };
}

/** A file that failed its own turn stays in the client's conversation, and must not fail every later one. */
async function readEarlier(agent: AgentHandle, message: MessageParts, signal: AbortSignal): Promise<ReadMessage> {
  try {
    checkAttachments(message.attachments);
    return await readMessage(agent, message, signal);
  } catch (error) {
    signal.throwIfAborted();
    if (!(error instanceof AgentError)) throw error;
    return withMarkersAlone(message);
  }
}

/** The client's earlier turns, oldest first, with the files of the latest. None has a run id yet. */
export async function replayBrought(
  agent: AgentHandle,
  turns: BroughtTurn[],
  signal: AbortSignal,
): Promise<ReplayedTurn[]> {
  const replayed: ReplayedTurn[] = [];
  let files = 0;
  for (const { message, events } of turns.toReversed()) {
    files += message?.attachments.length ?? 0;
    const read =
      message && (files <= LIMITS.attachments ? await readEarlier(agent, message, signal) : withMarkersAlone(message));
    const request: EventBody[] = read?.text.trim() ? [{ method: 'agent.request', content: { text: read.text } }] : [];
    replayed.push({ runId: '', messages: withFiles(replayPastTurn([...request, ...events]), read?.files ?? []) });
  }
  return replayed.reverse();
}
