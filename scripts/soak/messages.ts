export interface SoakMessage {
  soakId: string;
  userId: string;
  sessionId: string;
  payload: string;
}

const TOPICS = ['pumps', 'valves', 'boilers'];

/** The text carries its user's marker, and repeats a topic so that recall has something to find. */
export function messageFor(user: number, sessionId: string, turn: number): SoakMessage {
  const soakId = `${user}-${sessionId}-${turn}`;
  const payload = `I like ${TOPICS[turn % TOPICS.length]} of marker${user}x. [${soakId}]`;
  return { soakId, userId: `user-${user}`, sessionId, payload };
}

export function markersIn(text: string): string[] {
  return [...new Set(text.match(/marker\d+x/g))];
}

export function lastIdIn(text: string): string {
  return [...text.matchAll(/\[(\d+-\w+-\d+)\]/g)].at(-1)?.[1] ?? '';
}

export function replyTo(soakId: string): string {
  return `Noted [${soakId}]`;
}
