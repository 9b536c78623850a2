import { compareText } from '../../common/collections';
import { noteId, type SaidNote, sentenceKey } from '../model/notes';
import type { Note } from '../model/records';
import type { NoteItem } from '../model/types';
import { wordTermsOf } from '../store/entity-terms';
import { refoldNote } from './merge-notes';
import type { Statements } from './statements';

/** The events that the item may mean, the last told first. What someone told of themselves is theirs to take back. */
async function eventsMeant({ draft, source, isManual }: Statements, { text, time }: NoteItem): Promise<Note[]> {
  await draft.loadNotesWithAll(wordTermsOf(text));
  const isAnyones = isManual && source.userId === null;
  return draft.notes
    .values()
    .filter((note) => note.kind === 'event' && sentenceKey(note.text) === sentenceKey(text))
    .filter((note) => time === undefined || note.time === time)
    .filter(({ speakerId }) => isAnyones || speakerId === null || speakerId === source.userId)
    .sort((a, b) => compareText(b.statedAt, a.statedAt) || compareText(b.time ?? '', a.time ?? ''));
}

/** Takes back one event for each item. Saying it again takes back no other that has the same text. */
export async function withdrawEvents(statements: Statements, items: NoteItem[], stated: SaidNote[]): Promise<void> {
  const { draft, source } = statements;
  const statedIds = new Set(stated.map((said) => noteId(draft.layerId, said, source)));
  for (const item of items) {
    const meant = await eventsMeant(statements, item);
    const [latest] = meant;
    const isCorrected = meant.some(({ id, ended }) => !ended && statedIds.has(id));
    if (!latest || latest.ended || isCorrected) continue;
    await draft.loadClaims([latest.id]);
    statements.say(latest.id, 'withdrawal', null);
    refoldNote(draft, latest.id);
  }
}
