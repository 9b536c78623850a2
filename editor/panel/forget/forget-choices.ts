import { groupOfSession } from '../../../lib/common/ids';
import { exactly, sessionLabel } from '../../ui/format';
import { counted, t } from '../../ui/messages';

/** Whom the Forget button is beside. With both ids, it is one user's history under User scope. */
export interface ForgetTarget {
  sessionId?: string;
  userId?: string | null;
}

export interface ForgetChoice {
  /** Names its texts. */
  name: 'user' | 'session' | 'history' | 'group' | 'sessionPart' | 'groupPart' | 'everywhere';
  /** The body of the request. */
  subject: { sessionId?: string; groupId?: string; userId?: string };
  /** A member has to be picked, whose id joins the subject. */
  ofMember?: boolean;
}

/** The first is what the button is beside. */
export function forgetChoices({ sessionId, userId }: ForgetTarget): [ForgetChoice, ...ForgetChoice[]] {
  if (sessionId === undefined) return [{ name: 'user', subject: { userId: userId ?? '' } }];
  const groupId = groupOfSession(sessionId);
  if (groupId === null && userId) {
    return [
      { name: 'history', subject: { sessionId, userId } },
      { name: 'user', subject: { userId } },
    ];
  }
  const [name, subject] = groupId === null ? (['session', { sessionId }] as const) : (['group', { groupId }] as const);
  return [
    { name, subject },
    { name: `${name}Part`, subject, ofMember: true },
    { name: 'everywhere', subject: {}, ofMember: true },
  ];
}

export function targetLabel({ sessionId, userId }: ForgetTarget): string {
  return sessionId === undefined ? exactly(userId ?? '') : sessionLabel(sessionId);
}

const COUNTED = ['facts', 'events', 'entities', 'relationships', 'notes', 'documents', 'reviews'];

export type Erased = Record<string, unknown> & { agents?: string[] };

/** Undefined when nothing was stored. It names nobody, because it stays on screen. */
export function reportOf({ agents = [], ...counts }: Erased): string | undefined {
  if (!Object.values(counts).some(Boolean)) return undefined;
  const parts = COUNTED.filter((kind) => counts[kind]).map((kind) => counted(kind, Number(counts[kind])));
  return t('forget.erased', { parts: parts.join(', ') || t('forget.remains'), agents: agents.join(', ') });
}
