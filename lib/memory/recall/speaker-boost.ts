import { gistOf } from '../../common/text';
import { termsOf } from '../../common/words';

const BOOST = { byName: 1.7, byPronoun: 1.4 };
const ABOUT_ME = /\b(i|my|mine)\b/i;
/** "You" alone is mostly a request, as in "can you". In the past tense it asks what the assistant said. */
const ABOUT_YOU = /\b(did you|have you|your|you (said|told|gave|wrote|\w{3,}ed))\b/i;

export interface Speaker {
  role: 'user' | 'assistant';
  name: string | null;
  run_id: string;
}

/**
 * A question that names a speaker, or says "I" or "you", is mostly answered by what that speaker said.
 * Where several people speak, `ownRuns` are the turns of the one who asks.
 */
export function speakerBoostFor(
  query: string,
  queryTerms: string[],
  ownRuns: ReadonlySet<string> | null,
): (speaker: Speaker) => number {
  const gist = gistOf(query);
  const meant = ABOUT_YOU.test(gist) ? 'assistant' : ABOUT_ME.test(gist) && 'user';
  return ({ role, name, run_id }) => {
    if (name !== null && termsOf(name).some((term) => queryTerms.includes(term))) return BOOST.byName;
    return role === meant && (ownRuns?.has(run_id) ?? true) ? BOOST.byPronoun : 1;
  };
}
