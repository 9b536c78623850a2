import { distinct } from '../../common/collections';
import type { Json } from '../../common/json';
import { SPEAKER } from '../model/names';
import { noteFrom, noteId, type SaidNote } from '../model/notes';
import type { NoteItem } from '../model/types';
import type { EntityNamer } from './entity-namer';
import type { GraphDraft } from './graph-draft';
import type { Statements } from './statements';

export const MENTIONS_SPEAKER = /\buser\b/i;

/** Makes the note what its claims say. All of them must be loaded. */
export function refoldNote(draft: GraphDraft, id: string): void {
  const [before, after] = [draft.notes.get(id), noteFrom(id, draft.claimsOn(id))];
  if (after) draft.notes.put(after);
  else if (before) draft.notes.remove(before);
}

/** An event names entities and does not make them, but for the speaker, whom "the user" would not tell from others. */
export function saidNote({ kind, text, time, about }: NoteItem, namer: EntityNamer): SaidNote {
  if (kind === 'wish') return { kind, text, time: null, about: [], speakerId: null };
  const isOwn = about.some((name) => namer.isSpeaker(name)) || (about.length === 0 && MENTIONS_SPEAKER.test(text));
  const speaker = isOwn ? namer.mention(SPEAKER) : undefined;
  const others = about.filter((name) => !namer.isSpeaker(name)).map((name) => namer.find(name)?.name ?? name);
  const names = distinct([...(speaker ? [speaker.name] : []), ...others]);
  return { kind, text, time: time ?? null, about: names, speakerId: speaker?.speakerId ?? null };
}

/** States the notes, or withdraws those that end. Returns their ids. */
export async function sayNotes(statements: Statements, notes: { said: SaidNote; ends: boolean }[]): Promise<string[]> {
  const { draft, source } = statements;
  const identified = notes.map((note) => ({ ...note, id: noteId(draft.layerId, note.said, source) }));
  const ids = identified.map(({ id }) => id);
  await draft.loadNotes(ids);
  await draft.loadClaims(ids);
  for (const { id, said, ends } of identified) {
    const aspect = ends ? 'withdrawal' : 'note';
    // A flow has one claim for all its merges, so making a wish anew must renew that.
    const changesIt = statements.isManual && draft.notes.get(id)?.ended === !ends;
    if (changesIt || !statements.hasSaid(id, aspect))
      statements.say(id, aspect, ends ? null : (said as unknown as Json));
    refoldNote(draft, id);
  }
  return ids;
}
