import { isDeepStrictEqual } from 'node:util';
import { AgentError } from '../../common/agent-error';
import type { Json, JsonObject } from '../../common/json';
import { formatCount } from '../../common/limits';
import { maskSecrets } from '../../common/secrets';
import { headOf } from '../../common/text';
import { nameKey, qualifiedName } from '../../graph/model/names';
import { addItem, type GivenItem, givenItems, noItems, unreadKeys } from '../../graph/model/parse-items';
import type { EntityItem } from '../../graph/model/types';
import { checkFact, type Fact } from '../../memory/facts/fact-rules';
import { readForeignFile, unknownJson } from './foreign-file';
import type { ForeignMessage, Intake } from './foreign-record';
import type { Counts, ImportFormat, Skipped } from './import-report';

/** Facts and graph items are held in memory until all are checked. Messages are not, so they have no limit. */
const MAX_HELD = 200_000;
const LISTED_PLACES = 100;
const LISTED_REASONS = 50;
const LISTED_KEYS = 50;

type Described = Pick<EntityItem, 'type' | 'properties'>;

const holdsSomething = (value: unknown): boolean =>
  value !== null && value !== '' && (typeof value !== 'object' || Object.keys(value).length > 0);

/** All that the first reading of a file finds. Nothing is stored until it has reached the end. */
export class Survey implements Intake {
  format!: ImportFormat;
  readonly facts: { fact: Fact; owner: string | null; place: string }[] = [];
  graph: Record<'entities' | 'relationships', { item: object; place: string }[]> = { entities: [], relationships: [] };
  messages = 0;
  oldestMessage: string | undefined;
  /** Where a record repeats an earlier one with another type or other values. */
  readonly rivals: string[] = [];
  private notes = 0;
  private readonly listed = new Set<string>();
  private readonly ends = new Set<string>();
  private readonly described = new Map<string, Described>();
  private readonly skips = new Map<string, Skipped>();
  private readonly unread = new Set<string>();

  private constructor(private readonly redactSecrets: boolean) {}

  static async of(file: string, redactSecrets: boolean, onRecord: (count: number) => void): Promise<Survey> {
    const survey = new Survey(redactSecrets);
    let count = 0;
    for await (const format of readForeignFile(file, survey)) {
      if (format) survey.format ??= format;
      onRecord((count += 1));
      if (
        survey.facts.length + survey.graph.entities.length + survey.graph.relationships.length + survey.notes >
        MAX_HELD
      ) {
        throw new AgentError(
          'limit-exceeded',
          `Nothing was imported. The file has more than ${formatCount(MAX_HELD)} facts and graph items. Split it.`,
        );
      }
    }
    if (!survey.format) throw unknownJson();
    return survey;
  }

  /** An entity counts once for each record of it, or once if only relationships name it. */
  get found(): Counts {
    const { entities, relationships } = this.graph;
    const implied = relationships.length === 0 ? [] : [...this.ends].filter((name) => !this.listed.has(name));
    const all = {
      facts: this.facts.length,
      events: this.messages,
      entities: entities.length + implied.length,
      relationships: relationships.length,
      notes: entities.length === 0 ? 0 : this.notes,
    };
    return Object.fromEntries(Object.entries(all).filter(([, count]) => count > 0));
  }

  get skipped(): Skipped[] {
    return [...this.skips.values()];
  }

  get ignored(): string[] {
    return [...this.unread].sort();
  }

  conversation(_id: string, messages: ForeignMessage[]): void {
    this.messages += messages.length;
    const time = messages[0]?.time;
    if (time && (!this.oldestMessage || time < this.oldestMessage)) this.oldestMessage = time;
  }

  fact(fact: Parameters<Intake['fact']>[0], owner: string | null, place: string): void {
    try {
      this.facts.push({ fact: checkFact(fact, this.redactSecrets), owner, place });
    } catch (error) {
      if (!(error instanceof AgentError)) throw error;
      this.skip(
        error.code === 'secret-refused'
          ? 'It holds a secret, such as a key or a password.'
          : 'It is too long for a fact.',
        place,
      );
    }
  }

  graphItem(list: 'entities' | 'relationships', record: Record<string, unknown>, place: string): void {
    const [given] = [...givenItems({ [list]: [record] }, '')] as [GivenItem];
    const items = noItems();
    addItem(items, { ...given, place: list === 'entities' ? 'The entity' : 'The relationship' });
    const item = given.item as object;
    const unread = unreadKeys(given);
    this.ignoreRest(
      `${list}[].`,
      item,
      Object.keys(item).filter((key) => !unread.includes(key)),
    );
    this.notes += items.notes.length;
    for (const entity of items.entities) {
      const name = nameKey(qualifiedName(entity));
      this.listed.add(name);
      this.graph.entities.push({ place, item: { ...item, ...this.agreed(name, entity, place) } });
    }
    for (const relationship of items.relationships) {
      const { type, key, validFrom } = relationship;
      const [source, target] = [nameKey(relationship.source), nameKey(relationship.target)];
      this.ends.add(source).add(target);
      const identity = JSON.stringify([source, type, target, key, validFrom]);
      this.graph.relationships.push({ place, item: { ...item, ...this.agreed(identity, relationship, place) } });
    }
  }

  skip(given: string, place: string): void {
    // A reason may quote its value, so a file can have as many reasons as records.
    const isListed = this.skips.has(given) || this.skips.size < LISTED_REASONS;
    const key = isListed ? given : 'It is wrong in another way. Mend the others, and import the file again to see how.';
    const reason = maskSecrets(key.replace(/^(The \w+)\.(\S+)/, '$1\'s "$2"'));
    const skipped = this.skips.get(key) ?? { reason, count: 0, places: [] };
    this.skips.set(key, skipped);
    skipped.count += 1;
    if (skipped.places.length < LISTED_PLACES) skipped.places.push(place);
  }

  ignoreRest(prefix: string, value: object, read: string[]): void {
    for (const [key, held] of Object.entries(value)) {
      if (this.unread.size < LISTED_KEYS && !read.includes(key) && holdsSomething(held))
        this.unread.add(prefix + headOf(key, 60));
    }
  }

  /** Records of one thing share its first type and its latest values, or each import would change them back and forth. */
  private agreed(identity: string, { type, properties }: Described, place: string): Described {
    const known = this.described.get(identity) ?? { type, properties: Object.create(null) as JsonObject };
    this.described.set(identity, known);
    known.type ??= type;
    const changes = ([key, value]: [string, Json]): boolean =>
      key in known.properties && !isDeepStrictEqual(known.properties[key], value);
    if ((type && type !== known.type) || Object.entries(properties).some(changes)) this.rivals.push(place);
    Object.assign(known.properties, properties);
    return known;
  }
}
