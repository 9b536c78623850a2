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
}

const TOPICS = ['pumps', 'valves', 'boilers'];
const TURNS_PER_DOCUMENT = 6;

/** The marker of the place where it is said, and then those of what may be read there. */
export function markersOf(soakId: string): string[] {
  const [user, sessionId] = soakId.split('-');
  const ofGroup = `club${groupOf(Number(user))}x`;
  return sessionId === IN_GROUP ? [ofGroup] : [`marker${user}x`, ofGroup];
}

/** The text carries its marker, and repeats a topic so that recall has something to find. */
export function messageFor(user: number, sessionId: string, turn: number): SoakMessage {
  const soakId = `${user}-${sessionId}-${turn}`;
  const [marker] = markersOf(soakId);
  const payload = `I like ${TOPICS[turn % TOPICS.length]} of ${marker}. [${soakId}]`;
  const hasDocument = sessionId !== 'work' && turn % TURNS_PER_DOCUMENT === 0;
  return {
    soakId,
    userId: `user-${user}`,
    sessionId,
    ...(sessionId === IN_GROUP && { groupId: groupOf(user) }),
    groups: [groupOf(user)],
    payload,
    ...(hasDocument && { document: `Edition ${turn} of the manual for the ${TOPICS.join(', ')} of ${marker}.` }),
  };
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
