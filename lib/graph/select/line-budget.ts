import { headOf } from '../../common/text';

/** A shorter part of a line says too little. */
const LEAST_CUT_CHARS = 125;

const KINDS = ['entities', 'relationships', 'notes'] as const;

export type LineKind = (typeof KINDS)[number];

export interface Line {
  kind: LineKind;
  id: string;
  /** What goes in at first. */
  brief: string;
  /** What takes its place if there is room. */
  whole: string;
}

type Taken = Line & { shown: string };

/** Takes lines while they fit. */
export class LineBudget {
  /** Something was passed over. */
  overflowed = false;
  private readonly taken = new Map<string, Taken>();
  private readonly ids = new Set<string>();
  private left: number;

  constructor(readonly room: number) {
    this.left = room;
  }

  get free(): number {
    return Math.max(0, this.left);
  }

  /** Some line was passed over, or an entity's was cut. */
  get isPartial(): boolean {
    return (
      this.overflowed ||
      [...this.taken.values()].some(({ kind, shown, whole }) => kind === 'entities' && shown !== whole)
    );
  }

  offer(line: Line): boolean {
    const { kind, id, brief, whole } = line;
    if (this.taken.has(brief) || this.ids.has(id)) return true;
    // An entity's line is still of use when cut to the room that is left; half a name in a relationship is not.
    const mustCut = brief.length >= this.left && kind === 'entities' && this.left > LEAST_CUT_CHARS;
    const shown = mustCut ? `${headOf(brief, this.left - 2)}…` : brief;
    if (shown.length >= this.left) return !(this.overflowed = true);
    this.taken.set(brief, { kind, id, brief, whole, shown });
    this.ids.add(id);
    this.left -= shown.length + 1;
    return true;
  }

  /** Makes lines whole while there is room, the first taken first. */
  complete(isWanted: (line: Line) => boolean = () => true): void {
    for (const line of this.taken.values()) {
      const more = line.whole.length - line.shown.length;
      if (more > this.left || !isWanted(line)) continue;
      this.left -= more;
      line.shown = line.whole;
    }
  }

  /** Sets room aside, and for that gives up the lines that were taken last. The very last is cut instead, if it can be. */
  reserve(chars: number): void {
    this.left -= chars;
    for (const [brief, line] of [...this.taken].reverse()) {
      if (this.left >= 0) return;
      this.taken.delete(brief);
      this.ids.delete(line.id);
      this.left += line.shown.length + 1;
      this.offer(line);
    }
  }

  /** Sorted, so that the same facts give the same text, for providers' prompt caches. */
  inOrder(): Taken[] {
    const sorted = [...this.taken.values()].sort((a, b) => (a.shown < b.shown ? -1 : 1));
    return KINDS.flatMap((wanted) => sorted.filter(({ kind }) => kind === wanted));
  }
}
