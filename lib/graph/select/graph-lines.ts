import { asData } from '../../common/prompt-block';
import { headOf } from '../../common/text';
import type { Link } from './read-relationships';
import { type Entity, type Property, typeOf } from '../model/records';

/** A longer line goes in cut, and is made whole only if there is room at the end. */
const SHORT_LINE_CHARS = 500;

function propertiesText(properties: Property[]): string {
  const pairs = properties.map(
    ({ key, value }) => `${key}: ${typeof value === 'string' ? value : JSON.stringify(value)}`,
  );
  return pairs.length > 0 ? ` {${pairs.join('; ')}}` : '';
}

export function isDescribed(entity: Entity): boolean {
  return entity.properties.length > 0 || entity.aliases.length > 0;
}

export function entityLine(entity: Entity, name: string): string {
  const aliases = entity.aliases.length > 0 ? `, also called ${entity.aliases.join(', ')}` : '';
  return asData(`- ${name} (${typeOf(entity)}${aliases})${propertiesText(entity.properties)}`);
}

export function linkLine(link: Link, nameOf: (id: string, name: string) => string): string {
  const properties = propertiesText(JSON.parse(link.properties) as Property[]);
  return asData(
    `- ${nameOf(link.sourceId, link.source)} ${link.type} ${nameOf(link.targetId, link.target)}${properties}`,
  );
}

/** Takes lines while they fit. */
export class LineBudget {
  /** Something was passed over. */
  overflowed = false;
  private readonly lines = new Map<string, { kind: 'entity' | 'link'; shown: string }>();

  private left: number;

  constructor(readonly room: number) {
    this.left = room;
  }

  offer(kind: 'entity' | 'link', line: string): boolean {
    if (this.lines.has(line)) return true;
    const room = Math.min(SHORT_LINE_CHARS, this.left - 1);
    // An entity's line is still of use when cut to the room that is left; half a name in a link is not.
    const canCut = line.length > SHORT_LINE_CHARS && room >= SHORT_LINE_CHARS / (kind === 'entity' ? 4 : 1);
    const shown = canCut ? `${headOf(line, room - 1)}…` : line;
    if (shown.length > room) return !(this.overflowed = true);
    this.lines.set(line, { kind, shown });
    this.left -= shown.length + 1;
    return true;
  }

  /** Each kind is sorted, so that the same facts give the same text, for providers' prompt caches. */
  finish(): { entities: string[]; links: string[] } {
    for (const [line, entry] of this.lines) {
      if (line.length - entry.shown.length > this.left) continue;
      this.left -= line.length - entry.shown.length;
      entry.shown = line;
    }
    const of = (kind: string): string[] =>
      [...this.lines.values()].flatMap((entry) => (entry.kind === kind ? [entry.shown] : [])).sort();
    return { entities: of('entity'), links: of('link') };
  }
}
