import { headOf } from '../../common/text';

/** A shorter part of a line says too little. */
const LEAST_CUT_CHARS = 125;

export type LineKind = 'entities' | 'relationships' | 'notes';

export interface Line {
  kind: LineKind;
  id: string;
  /** What goes in at first. */
  brief: string;
  /** What takes its place if there is room. */
  whole: string;
}

/** Takes lines while they fit. */
export class LineBudget {
  /** Something was passed over. */
  overflowed = false;
  private readonly taken = new Map<string, Line & { shown: string }>();
  private readonly ids = new Set<string>();
  private left: number;

  constructor(readonly room: number) {
    this.left = room;
  }

  /** Some line was passed over, or an entity's was cut. */
  get isPartial(): boolean {
    return (
      this.overflowed ||
      [...this.taken.values()].some(({ kind, shown, whole }) => kind === 'entities' && shown !== whole)
    );
  }

  offer(line: Line): boolean {
    const { kind, brief } = line;
    if (this.taken.has(brief) || this.ids.has(line.id)) return true;
    // An entity's line is still of use when cut to the room that is left; half a name in a relationship is not.
    const mustCut = brief.length >= this.left && kind === 'entities' && this.left > LEAST_CUT_CHARS;
    const shown = mustCut ? `${headOf(brief, this.left - 2)}…` : brief;
    if (shown.length >= this.left) return !(this.overflowed = true);
    this.taken.set(brief, { ...line, shown });
    this.ids.add(line.id);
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
  linesOf(kind: LineKind): (Line & { shown: string })[] {
    return [...this.taken.values()].filter((line) => line.kind === kind).sort((a, b) => (a.shown < b.shown ? -1 : 1));
  }
}
