import { groupOfSession } from '../../common/ids';
import { memberLabel, memberTag } from '../../common/member-label';
import { headOf } from '../../common/text';
import type { Layer } from '../../memory/audience';
import { nameKey, SPEAKER, untagged } from '../model/names';
import { layerIdOf, type Note } from '../model/records';
import type { Speaker } from '../model/types';
import type { End, InLayer } from '../store/read-records';

const GROUP_CHARS = 60;

/** The layers of one agent's graph by their ids, the caller's own first. */
export type Layers = ReadonlyMap<string, Layer>;

export function layersOf(agentId: string, layers: Layer[]): Layers {
  return new Map(layers.map((layer) => [layerIdOf({ agentId, layer }), layer]));
}

function groupOfLayer(layer: Layer | undefined): string | null {
  return layer?.sessionId ? groupOfSession(layer.sessionId) : null;
}

export function isSpeaker({ name, speakerId }: Omit<End, 'id' | 'layer'>, speaker: Speaker): boolean {
  return speaker.userId === null ? nameKey(name) === nameKey(speaker.name ?? SPEAKER) : speakerId === speaker.userId;
}

/** Says who is who, and where a line comes from, when several people and layers meet in one prompt. */
export class Naming {
  /** What the speaker is called in every layer. Undefined when the graph does not know them. */
  readonly speakerLabel: string | undefined;
  private readonly ownLayer: string | undefined;

  /** `own` are the speaker's entities. */
  constructor(
    private readonly layers: Layers,
    private readonly speaker: Speaker,
    private readonly own: End[] = [],
    label?: string,
  ) {
    [this.ownLayer] = layers.keys();
    const first = [...layers.keys()].flatMap((layer) => own.find((end) => end.layer === layer) ?? [])[0];
    this.speakerLabel = label ?? (first && this.nameInLayer(first));
  }

  /** An unnamed "user" from other runs is not taken for the speaker. */
  name(end: End): string {
    const { userId, name } = this.speaker;
    const isOwn = userId === null ? this.own.some(({ id }) => id === end.id) : end.speakerId === userId;
    if (isOwn && this.speakerLabel) return this.speakerLabel;
    return (userId ?? name) !== null && end.name === SPEAKER && !isOwn ? 'an unidentified user' : this.nameInLayer(end);
  }

  /** Opens a line that a private turn reads from a group. */
  origin({ layer }: { layer: string }): string {
    const group = layer === this.ownLayer ? null : groupOfLayer(this.layers.get(layer));
    return group === null ? '' : `In the group ${JSON.stringify(headOf(group, GROUP_CHARS))}: `;
  }

  /** Whom a note means by "the user", in a layer that has several. */
  teller({ layer, speakerId, about: [name] }: InLayer<Note>): string | undefined {
    if (speakerId === null || name === undefined || this.layers.get(layer)?.userId !== null) return undefined;
    return this.name({ id: '', layer, name, speakerId });
  }

  private nameInLayer({ layer, name, speakerId }: End): string {
    if (speakerId === null || groupOfLayer(this.layers.get(layer)) === null) return name;
    return memberLabel(untagged(name)?.name ?? name, memberTag(speakerId));
  }
}
