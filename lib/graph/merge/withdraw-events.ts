import { compareText } from '../../common/collections';
import { nameKey, SPEAKER } from '../model/names';
import { noteId, type SaidNote, sentenceKey } from '../model/notes';
import type { Note } from '../model/records';
import type { NoteItem } from '../model/types';
import { wordTermsOf } from '../store/entity-terms';
import { MENTIONS_SPEAKER, refoldNote } from './merge-notes';
import type { Statements } from './statements';

/** A prompt's line ends with this, and a model may copy it with the text. */
const ABOUT_NAMES = / \(about .*\)$/;

/** What someone told of themselves is theirs to take back. */
function mayWithdraw({ draft, source, isManual }: Statements, { id, text, speakerId }: Note): boolean {
  if (isManual && source.userId === null) return true;
  if (speakerId !== null) return speakerId === source.userId;
  const isTeller = draft.claimsOn(id).some((claim) => claim.aspect === 'note' && claim.source.userId === source.userId);
  return isTeller || !MENTIONS_SPEAKER.test(text);
}

function preferring(notes: Note[], isBetter: (note: Note) => boolean): Note[] {
  return notes.some(isBetter) ? notes.filter(isBetter) : notes;
}

/** The events that the item may mean, the last told first. */
async function eventsMeant(statements: Statements, item: NoteItem, stated: SaidNote[]): Promise<Note[]> {
  const { draft, source } = statements;
  const bareText = item.text.replace(ABOUT_NAMES, '');
  const sentences = new Set([item.text, bareText].map(sentenceKey));
  await draft.loadNotesWithAll(wordTermsOf(bareText));
  const alike = draft.notes
    .values()
    .filter((note) => note.kind === 'event' && sentences.has(sentenceKey(note.text)) && note.statedAt <= source.time)
    .filter((note) => item.time === undefined || note.time === item.time);
  await draft.loadClaims(alike.map(({ id }) => id));
  const own = alike.filter((note) => mayWithdraw(statements, note));

  const names = new Set(item.about.map(nameKey).filter((name) => name !== SPEAKER));
  const datesKept = stated.filter(({ text }) => !sentences.has(sentenceKey(text))).flatMap(({ time }) => time ?? []);
  const ofSameThing = preferring(own, ({ about }) => about.some((name) => names.has(nameKey(name))));
  return preferring(ofSameThing, ({ time }) => datesKept.includes(time ?? '')).sort(
    (a, b) => compareText(b.statedAt, a.statedAt) || compareText(b.time ?? '', a.time ?? ''),
  );
}

/** Takes back one event for each item. Saying it again takes back no other that has the same text. */
export async function withdrawEvents(statements: Statements, items: NoteItem[], stated: SaidNote[]): Promise<void> {
  const { draft, source } = statements;
  const statedIds = new Set(stated.map((said) => noteId(draft.layerId, said, source)));
  for (const item of items) {
    const meant = await eventsMeant(statements, item, stated);
    const [latest] = meant;
    const isCorrected = meant.some(({ id, ended }) => !ended && statedIds.has(id));
    if (!latest || latest.ended || isCorrected) continue;
    statements.say(latest.id, 'withdrawal', null);
    refoldNote(draft, latest.id);
  }
}
