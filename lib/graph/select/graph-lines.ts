import { asData } from '../../common/prompt-block';
import { headOf } from '../../common/text';
import { type Entity, type Note, type Property, type Relationship, typeOf, valueText } from '../model/records';
import type { When } from '../model/types';
import { now, periodOf, statusAt } from '../model/validity';
import { dayOf, isInstant } from '../model/when';
import type { InLayer, Link } from '../store/read-records';
import type { Line } from './line-budget';
import type { Naming } from './naming';
import type { Topic } from './topic';

/** A longer list of properties goes in cut, but for those that are asked about. */
const BRIEF_CHARS = { usual: 450, asked: 2_000 };
const STATUS_MARKS = { current: '', ended: 'No longer true: ', future: 'Not yet true: ' };

/** A date as it was given, and an instant by the local clock. */
function whenText(when: When): string {
  return isInstant(when) ? `${dayOf(when)} ${new Date(when).toTimeString().slice(0, 5)}` : when;
}

/** Only what was given or seen to happen: the first mention of something is not its start. */
function periodText(relationship: Relationship, isCurrent: boolean): string {
  const { from, to } = relationship.dates;
  if (!from && relationship.validTo === null) return '';
  const { validTo } = periodOf(relationship);
  const start = from && `${isCurrent ? 'since' : 'from'} ${whenText(from.value)}`;
  const end = validTo && `until ${validTo === to?.value ? whenText(validTo) : dayOf(validTo)}`;
  return ` (${[start, end].filter(Boolean).join(' ')})`;
}

export function isDescribed(entity: Entity): boolean {
  return entity.properties.some(({ removed }) => !removed) || entity.aliases.length > 0;
}

/** Writes the graph's records as lines that each stand alone. */
export class LineWriter {
  private readonly time = now();

  constructor(
    private readonly naming: Naming,
    private readonly topic: Topic,
  ) {}

  /** `withHistory` adds the earlier values that bear on the message. */
  entity(entity: InLayer<Entity>, withHistory = false): Line {
    const aliases = entity.aliases.length > 0 ? `, also called ${entity.aliases.join(', ')}` : '';
    const head = `- ${this.naming.origin(entity)}${this.naming.name(entity)} (${typeOf(entity)}${aliases})`;
    const { brief, whole } = this.properties(entity.properties, withHistory);
    return {
      kind: 'entities',
      id: entity.id,
      brief: asData(headOf(head, BRIEF_CHARS.asked) + brief),
      whole: asData(head + whole),
    };
  }

  link(link: Link): Line {
    const { naming } = this;
    const status = statusAt(link, this.time);
    const sentence = `${naming.name(link.source)} ${link.type} ${naming.name(link.target)}${link.key && ` [${link.key}]`}`;
    const head = `- ${naming.origin(link)}${STATUS_MARKS[status]}${sentence}${periodText(link, status === 'current')}`;
    const known = status === 'current' && !link.dates.from ? ` (known since ${dayOf(link.validFrom)})` : '';
    const withHistory = link.properties.length > 0 && this.topic.relevance(link.type) > 0;
    const { brief, whole } = this.properties(link.properties, withHistory);
    return { kind: 'relationships', id: link.id, brief: asData(head + brief), whole: asData(head + whole) + known };
  }

  note(note: InLayer<Note>): Line {
    const when = note.time ? whenText(note.time) : `noted ${dayOf(note.statedAt)}`;
    const teller = this.naming.teller(note);
    const label = note.kind === 'wish' ? 'Wish' : `Event (${when}${teller ? `; "the user" is ${teller}` : ''})`;
    const unnamed = note.about
      .slice(note.speakerId === null ? 0 : 1)
      .filter((name) => name !== 'user' && !note.text.includes(name));
    const about = unnamed.length > 0 ? ` (about ${headOf(unnamed.join(', '), BRIEF_CHARS.usual)})` : '';
    const text = asData(`- ${this.naming.origin(note)}${label}: ${note.text}${about}`);
    return { kind: 'notes', id: note.id, brief: text, whole: text };
  }

  private property({ key, value, removed, manual, earlier = [] }: Property, withHistory: boolean): string | undefined {
    const { topic } = this;
    const bears =
      withHistory &&
      earlier.length > 0 &&
      (topic.isAboutPast || (!removed && (topic.isUnclear || topic.relevance(key) > 0)));
    if (!bears && !removed) return `${key}: ${valueText(value)}`;
    // Someone said that it is gone, which answers the question. A person or a flow may only have tidied up.
    if (!bears) return !manual && topic.relevance(key) > 0 ? `${key}: none now` : undefined;
    const before = earlier.map((old) => `${valueText(old.value)} as of ${dayOf(old.time)}`).join(', ');
    return `${key}: ${removed ? 'none now' : valueText(value)} (no longer true: ${before})`;
  }

  private properties(properties: Property[], withHistory: boolean): Pick<Line, 'brief' | 'whole'> {
    const pairs = properties.flatMap((property) => {
      const text = this.property(property, withHistory);
      return text === undefined ? [] : { key: property.key, text };
    });
    const whole = pairs.length > 0 ? ` {${pairs.map(({ text }) => text).join('; ')}}` : '';
    if (whole.length <= BRIEF_CHARS.usual) return { brief: whole, whole };
    const ranked = pairs
      .map(({ key, text }) => ({ text, asked: this.topic.relevance(key) + this.topic.mentionsIn(text) }))
      .sort((a, b) => b.asked - a.asked);
    const best = ranked[0]?.asked ? ranked[0].text.length : 0;
    const chars = Math.min(best + BRIEF_CHARS.usual, BRIEF_CHARS.asked);
    return {
      brief: chars < whole.length - 3 ? ` {${headOf(ranked.map(({ text }) => text).join('; '), chars)}…}` : whole,
      whole,
    };
  }
}
