import { groupOfSession } from '../../common/ids';
import { memberLabel, memberTag } from '../../common/member-label';
import type { Audience } from '../audience';
import type { RecalledMessage } from './recall';

/** Who said a recalled message, as the model is told. In a group, a name alone could be anyone's choice. */
export function speakerOf(message: RecalledMessage, { caller, groupId: here }: Audience): string {
  const { role, name, sessionId, userId } = message;
  const groupId = groupOfSession(sessionId);
  if (groupId === null) return name === null ? role : `${name} (${role})`;
  const isOwn = here === null && userId === caller.userId;
  const member = isOwn ? 'this user' : memberLabel(name, memberTag(userId ?? ''));
  const speaker = role === 'user' ? member : role;
  return here === null ? `${speaker}, in the group ${JSON.stringify(groupId)}` : speaker;
}
