import { speakerLabel } from '../../common/member-label';
import { gistOf, headOf } from '../../common/text';
import type { Speaker } from '../../graph/model/types';
import { readTurns, turnsBefore } from '../../memory/history/history';
import type { Conversation } from '../../memory/memory-ref';
import type { Storage } from '../../storage/storage';

const EARLIER_TURNS = 2;
const NAME_CHARS = 40;

/** `by` is "user", "assistant", or words for someone else. */
export interface EarlierMessage {
  by: string;
  text: string;
}

/** The messages of the turns before this one, as history now has them: what was forgotten or cleared is not there. */
export async function earlierMessages(
  { db }: Storage,
  { memory, audience, runId, speaker }: Conversation & { runId: string; speaker: Speaker },
): Promise<EarlierMessage[]> {
  const before = await turnsBefore(db, { memory, audience }, runId, EARLIER_TURNS);
  const runIds = before.map((turn) => turn.runId);
  return (await readTurns(db, memory, runIds)).flatMap(({ events }, index) =>
    events.flatMap(({ method, content }) => {
      if (method === 'agent.response') return { by: 'assistant', text: gistOf(content.text) };
      if (method !== 'agent.request') return [];
      // In a shared session, another person's "I" must not be taken for the speaker.
      const isSpeaker =
        before[index]?.userId === speaker.userId &&
        (speaker.userId !== null || (content.name ?? null) === speaker.name);
      const name = speakerLabel({ ...content, name: content.name && headOf(content.name, NAME_CHARS) });
      const other = name ? `someone else (${name})` : 'someone else';
      return { by: isSpeaker ? 'user' : other, text: gistOf(content.text) };
    }),
  );
}
