import { isDeepStrictEqual } from 'node:util';
import { AgentError } from '../../common/agent-error';
import type { Json, JsonObject } from '../../common/json';
import { formatCount, LIMITS } from '../../common/limits';
import type { GraphDraft } from './graph-draft';
import { type Claim, claimKey, type Entity, type Relationship, valuesOf } from '../model/records';
import type { Source } from '../model/types';

/** Says things in a draft on behalf of one source. Saying a thing again changes nothing. */
export class Statements {
  constructor(
    readonly draft: GraphDraft,
    readonly source: Source,
  ) {}

  get isManual(): boolean {
    return this.source.runId === null;
  }

  at(time: string | undefined): Statements {
    return time ? new Statements(this.draft, { ...this.source, time }) : this;
  }

  hasSaid(subjectId: string, aspect: Claim['aspect'], name = ''): Claim | undefined {
    return this.draft.claims.get(claimKey({ subjectId, aspect, name, source: this.source }));
  }

  /** Replaces what this source said before. */
  say(subjectId: string, aspect: Claim['aspect'], value: Json, name = ''): void {
    this.draft.apply({ subjectId, aspect, name, value, source: this.source });
  }

  sayOnce(subjectId: string, aspect: Claim['aspect'], value: Json, name = ''): void {
    if (!this.hasSaid(subjectId, aspect, name)) this.say(subjectId, aspect, value, name);
  }

  sayType({ id }: Entity, type: string): void {
    const isKnown = this.hasSaid(id, 'type')?.value === type && this.draft.entities.get(id)?.type?.value === type;
    if (this.isManual && !isKnown) this.say(id, 'type', type);
    else this.sayOnce(id, 'type', type);
  }

  /** All of them, or none if the subject's properties would pass their limit. */
  sayProperties(subject: Entity | Relationship, properties: JsonObject, what: string): void {
    const entries = Object.entries(properties);
    if (entries.length === 0) return;
    const { id } = subject;
    const held = valuesOf((this.draft.entities.get(id) ?? this.draft.relationships.get(id) ?? subject).properties);
    if (JSON.stringify({ ...held, ...properties }).length > LIMITS.valueChars) {
      const limit = formatCount(LIMITS.valueChars);
      throw new AgentError(
        'limit-exceeded',
        `The properties of "${what}" would pass the limit of ${limit} characters of JSON. Remove some.`,
      );
    }
    for (const [key, value] of entries) {
      const said = this.hasSaid(id, 'property', key);
      const overruled = this.isManual && !isDeepStrictEqual(held[key], value);
      if (!said || overruled || !isDeepStrictEqual(said.value, value)) this.say(id, 'property', value, key);
    }
  }
}
