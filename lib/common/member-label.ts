import { hash } from 'node:crypto';
import { type Caller, groupOfSession } from './ids';

/** Tells a group's members apart whatever they call themselves, without giving their id to the model. */
export function memberTag(userId: string): string {
  return hash('sha256', userId).slice(0, 6);
}

/** As "Ann #3fa2c1". The name cannot hold a tag or end the label, so it cannot pose as another. */
export function memberLabel(name: string | null | undefined, tag: string): string {
  const plain = (name ?? '')
    .normalize('NFKC')
    .replace(/[#:<>[\]\p{C}\s]+/gu, ' ')
    .trim();
  return `${plain || 'A member'} #${tag}`;
}

/** Who wrote a stored message. `member` is set in a group. */
export function speakerLabel({ name, member }: { name?: string | null; member?: string }): string | undefined {
  return member === undefined ? (name ?? undefined) : memberLabel(name, member);
}

/** The caller's tag, if they speak in a group. */
export function memberOf({ sessionId, userId }: Caller): string | undefined {
  return groupOfSession(sessionId) === null ? undefined : memberTag(userId ?? '');
}
