import { groupOfSession } from '../../common/ids';
import { memberLabel, memberTag } from '../../common/member-label';
import { headOf } from '../../common/text';
import type { Layer } from '../../memory/audience';
import type { GraphDraft } from '../merge/graph-draft';
import { entityFrom } from './claim-rules';
import { cleanName, nameKey, SPEAKER, untagged } from './names';
import { type Entity, newGraphId, typeOf } from './records';
import type { Speaker } from './types';

const PART_CHARS = 110;

export function namesSpeaker(name: string, speaker: Speaker): boolean {
  const key = nameKey(name);
  if (speaker.userId !== null && name.includes(' #') && untagged(name)?.tag === memberTag(speaker.userId)) return true;
  return [SPEAKER, 'the user'].includes(key) || ['I', 'me'].includes(name) || key === nameKey(speaker.name ?? '');
}

function isGroups({ sessionId }: Layer): boolean {
  return sessionId !== null && groupOfSession(sessionId) !== null;
}

function unnamedIn(layer: Layer, userId: string): string {
  if (isGroups(layer)) return memberLabel(null, memberTag(userId));
  return layer.userId === null ? `${SPEAKER} ${headOf(cleanName(userId), PART_CHARS)}`.trim() : SPEAKER;
}

/** What the speaker may be called in a layer, best first. The later ones tell two people of one name apart. */
export function speakerNames(layer: Layer, { userId, name }: Speaker): string[] {
  const given = cleanName(name ?? '');
  if (userId === null) return [given || SPEAKER];
  const unnamed = unnamedIn(layer, userId);
  const named = given && nameKey(given) !== SPEAKER;
  if (!named) return [unnamed];
  const short = headOf(given, PART_CHARS);
  if (!isGroups(layer)) return [given, `${short} (${unnamed})`];
  // A name that looks like a label would pass for another member's.
  return [...(untagged(given) ? [] : [given]), memberLabel(short, memberTag(userId))];
}

function isSomeoneWithoutId(entity: Entity): boolean {
  return entity.speakerId === null && typeOf(entity) === 'person';
}

export function newEntity(draft: GraphDraft, name: string, speakerId: string | null = null): Entity {
  return draft.putEntity(entityFrom({ id: newGraphId(), name, speakerId }, []));
}

/** The speaker's entity, made if it is missing. The draft has loaded `speakerNames`. */
export function speakerEntity(draft: GraphDraft, speaker: Speaker): Entity {
  const { layer } = draft.graph;
  const { userId } = speaker;
  const names = speakerNames(layer, speaker);
  const [best = SPEAKER] = names;
  const holder = draft.named(best);
  if (userId === null) return holder ?? newEntity(draft, best);
  const known = draft.speaker(userId);
  const free = names.find((name) => [undefined, known?.id].includes(draft.named(name)?.id));
  if (known) {
    const learntName = known.name === unnamedIn(layer, userId) && free;
    return learntName ? draft.putEntity({ ...known, name: learntName }) : known;
  }
  if (holder && isSomeoneWithoutId(holder)) return draft.putEntity({ ...holder, speakerId: userId });
  // Ids that differ only in case are two users, but would be one name.
  return newEntity(draft, free ?? `${names.at(-1)} #${newGraphId().slice(-5)}`, userId);
}
