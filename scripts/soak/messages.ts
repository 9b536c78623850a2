import { attachmentOf, type SoakAttachment } from './attachments';
import { groupOf, IN_GROUP } from './plan';

export interface SoakMessage {
  soakId: string;
  userId: string;
  sessionId: string;
  groupId?: number;
  groups: number[];
  payload: string;
  /** Replaces the document of the user or the group as the message is sent. */
  document?: string;
  attachments: SoakAttachment[];
  viaEndpoint: boolean;
  /** Sentences of the payload that its extraction lists as notes. */
  notes: { kind: 'event' | 'wish'; text: string }[];
}

const TOPICS = ['pumps', 'valves', 'boilers'];
const TURNS_PER_DOCUMENT = 5;
/** Each session goes through these steps again and again. */
const STEPS = { count: 8, wish: 1, endpoint: 3, events: [3, 6], files: [3, 4] };
/** Documents are few, because each starts a parser's process. */
const SENDS_FILE = { document: (user: number) => user % 33 === 4, image: (user: number) => user % 7 === 1 };

/** The marker of the place where it is said, and then those of what may be read there. */
export function markersOf(soakId: string): string[] {
  const [user, sessionId] = soakId.split('-');
  const ofGroup = `club${groupOf(Number(user))}x`;
  return sessionId === IN_GROUP ? [ofGroup] : [`marker${user}x`, ofGroup];
}

/** Users are out of step, so that no kill cuts off all messages of one kind. */
function stepOf(user: number, turn: number): number {
  return (user + turn) % STEPS.count;
}

function notesOf(user: number, turn: number, marker: string): SoakMessage['notes'] {
  const step = stepOf(user, turn);
  if (step === STEPS.wish) return [{ kind: 'wish', text: `Always call me guest ${user} of ${marker}.` }];
  if (!STEPS.events.includes(step)) return [];
  return [{ kind: 'event', text: `I mended machine ${turn} in bay ${user} of ${marker}.` }];
}

function attachmentsOf(user: number, turn: number, marker: string): SoakAttachment[] {
  if (!STEPS.files.includes(stepOf(user, turn))) return [];
  const kinds = (['document', 'image'] as const).filter((kind) => SENDS_FILE[kind](user));
  return kinds.map((kind) => attachmentOf(kind, marker));
}

/** The text carries its marker, and repeats a topic so that recall has something to find. */
export function messageFor(user: number, sessionId: string, turn: number): SoakMessage {
  const soakId = `${user}-${sessionId}-${turn}`;
  const [marker = ''] = markersOf(soakId);
  const notes = notesOf(user, turn, marker);
  const liking = `I like ${TOPICS[turn % TOPICS.length]} of ${marker}.`;
  const payload = [liking, ...notes.map(({ text }) => text), `[${soakId}]`].join(' ');
  const hasDocument = sessionId !== 'work' && turn % TURNS_PER_DOCUMENT === 0;
  return {
    soakId,
    userId: `user-${user}`,
    sessionId,
    ...(sessionId === IN_GROUP && { groupId: groupOf(user) }),
    groups: [groupOf(user)],
    payload,
    notes,
    attachments: attachmentsOf(user, turn, marker),
    // An endpoint knows no groups, and adds no documents.
    viaEndpoint: sessionId !== IN_GROUP && !hasDocument && stepOf(user, turn) === STEPS.endpoint,
    ...(hasDocument && { document: `Edition ${turn} of the manual for the ${TOPICS.join(', ')} of ${marker}.` }),
  };
}

export function userOf(soakId: string): number {
  return Number.parseInt(soakId, 10);
}

export function messageOfId(soakId: string): SoakMessage {
  const [, sessionId = '', turn] = soakId.split('-');
  return messageFor(userOf(soakId), sessionId, Number(turn));
}

/** The users whose wishes these are. */
export function guestsIn(text: string): number[] {
  return [...text.matchAll(/guest (\d+)/g)].map(([, user]) => Number(user));
}

export function markersIn(text: string): string[] {
  return [...new Set(text.match(/(marker|club)\d+x/g))];
}

export function lastIdIn(text: string): string {
  return [...text.matchAll(/\[(\d+-\w+-\d+)\]/g)].at(-1)?.[1] ?? '';
}

export function replyTo(soakId: string): string {
  return `Noted [${soakId}]`;
}
