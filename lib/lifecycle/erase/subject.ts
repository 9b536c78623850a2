import type { Caller } from '../../common/ids';
import type { Subject } from '../../storage/stored-kind';

export function covers(subject: Subject, { sessionId, userId }: Caller): boolean {
  return (subject.sessionId ?? sessionId) === sessionId && (subject.userId ?? userId) === userId;
}
