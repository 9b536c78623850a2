import { AgentError } from '../../common/agent-error';
import { distinct } from '../../common/collections';
import { groupOfSession } from '../../common/ids';
import type { GraphDraft } from '../merge/graph-draft';
import { sayNotes } from '../merge/merge-notes';
import { Statements } from '../merge/statements';
import { parseNote } from '../model/parse-items';
import type { Note } from '../model/records';
import type { NoteItem } from '../model/types';
import type { GraphEdit } from '../view/view-types';

export async function existingNote(draft: GraphDraft, id: string): Promise<Note> {
  await draft.loadNotes([id]);
  await draft.loadClaims([id]);
  const note = draft.notes.get(id);
  if (note) return note;
  throw new AgentError('invalid-input', 'That note is no longer in this graph.');
}

/** A note's id follows from what it says, so a changed one gets another. */
export async function saveNote(
  { draft, source }: Statements,
  edit: Extract<GraphEdit, { action: 'saveNote' }>,
): Promise<string> {
  const { kind, text, time, about } = parseNote({ ...edit, ends: false }, 'note')[0] as NoteItem;
  const before = edit.id === undefined ? undefined : await existingNote(draft, edit.id);
  // A corrected note stays with whoever told it, so that it goes when they are forgotten.
  const teller = before && draft.claimsOn(before.id).find(({ aspect }) => aspect === 'note')?.source;
  const { layer } = draft.graph;
  const { userId = null, sessionId = null } = teller ?? (kind === 'wish' ? (edit.wisher ?? layer) : {});
  if (kind === 'wish' && userId === null && (sessionId === null || groupOfSession(sessionId) !== null)) {
    throw new AgentError('invalid-input', 'A wish belongs to someone. Say whose it is.');
  }
  if (before) draft.remove(before);
  await draft.loadNamed(about);
  const named = about.map((name) => draft.named(name));
  const speakerId = named.find((entity) => entity?.speakerId)?.speakerId ?? null;
  const names = kind === 'wish' ? [] : distinct(about.map((name, index) => named[index]?.name ?? name));
  const said = { kind, text, time: time ?? null, about: names, speakerId };
  const [id = ''] = await sayNotes(
    new Statements(draft, { ...source, userId: kind === 'wish' ? userId : (userId ?? speakerId), sessionId }),
    [{ said, ends: false }],
  );
  return id;
}
