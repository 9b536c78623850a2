import { isDeepStrictEqual } from 'node:util';
import { AgentError } from '../../common/agent-error';
import type { Json, JsonObject } from '../../common/json';
import { formatCount, LIMITS } from '../../common/limits';
import type { GraphDraft } from './graph-draft';
import { type Claim, claimKey, type EarlierValue, type Entity, type Property, valuesOf } from '../model/records';
import { snakeCase } from '../model/names';
import { isPlaceholder } from '../model/placeholders';
import { valuesBefore } from '../model/properties';
import type { Source } from '../model/types';

/** A model that removes "Phone number" means `phone_number`. */
function spelledAsIn(known: Property[], given: string): string {
  const keys = known.map(({ key }) => key);
  const words = snakeCase(given);
  return keys.includes(given) || !words ? given : (keys.find((key) => snakeCase(key) === words) ?? given);
}

/** Says things in a draft on behalf of one source. Saying a thing again changes nothing. */
export class Statements {
  constructor(
    readonly draft: GraphDraft,
    readonly source: Source,
  ) {}

  get isManual(): boolean {
    return this.source.runId === null;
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

  /** All of them, or none if the subject's properties would pass their limit. Null removes one. */
  sayProperties(id: string, properties: JsonObject, what: string): void {
    if (Object.keys(properties).length === 0) return;
    const known = (this.draft.entities.get(id) ?? this.draft.relationships.get(id))?.properties ?? [];
    const held = valuesOf(known);
    // A model fills in blanks where it knows nothing. A flow's placeholder stands until there is a value.
    const entries = Object.entries(properties)
      .filter(([key, value]) =>
        this.isManual ? !isPlaceholder(value) || !Object.hasOwn(held, key) : !isPlaceholder(value) && value !== '',
      )
      .map(([key, value]) => [value === null && !this.isManual ? spelledAsIn(known, key) : key, value] as const);
    if (JSON.stringify({ ...held, ...Object.fromEntries(entries) }).length > LIMITS.valueChars) {
      const limit = formatCount(LIMITS.valueChars);
      throw new AgentError(
        'limit-exceeded',
        `The properties of "${what}" would pass the limit of ${limit} characters of JSON. Remove some.`,
      );
    }
    for (const [key, value] of entries)
      this.sayProperty(id, key, value, Object.hasOwn(held, key) ? held[key] : undefined);
  }

  private sayProperty(id: string, key: string, value: Json, held: Json | undefined): void {
    const said = this.hasSaid(id, 'property', key) ?? this.hasSaid(id, 'removal', key);
    const overruled = this.isManual && !isDeepStrictEqual(held, value ?? undefined);
    if (said && !overruled && isDeepStrictEqual(said.value, value)) return;
    // A flow's null for what has no value would otherwise bar extraction from ever giving it one.
    if (value === null && held === undefined && this.isManual) return;
    if (said) this.draft.claims.remove(said);
    this.say(id, value === null ? 'removal' : 'property', value, key);
    if (said?.aspect !== 'property' || said.source.time >= this.source.time) return;
    const before = (this.hasSaid(id, 'earlier', key)?.value ?? []) as unknown as EarlierValue[];
    const earlier = valuesBefore({ value, time: this.source.time }, [
      { value: said.value, time: said.source.time },
      ...before,
    ]);
    if (earlier.length > 0) this.say(id, 'earlier', earlier, key);
  }
}
