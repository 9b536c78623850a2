import { memberLabel, memberTag } from '../../common/member-label';
import type { Audience } from '../audience';
import type { GroupFact } from './group-facts';

/** Whose a group's fact is, as the model is told. It gets no member's id. */
export function ownerLabel({ groupId, userId, userName }: GroupFact, { caller, groupId: here }: Audience): string {
  const isOwn = here === null && userId === caller.userId;
  const owner = userId === null ? 'everyone' : isOwn ? 'this user' : memberLabel(userName, memberTag(userId));
  return here === null ? `${owner}, in the group ${JSON.stringify(groupId)}` : owner;
}
