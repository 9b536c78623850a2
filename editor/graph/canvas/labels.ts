import { type Emphasis, isFaded } from './emphasis';
import { type Box, boxAround, FreeSpace } from './free-space';
import { type Curve, type Disc, distance, pointOn, type Projection } from './projection';
import type { Circle, Point } from './scene';

export const FONT_SIZE = { name: 12, strong: 12, relationship: 11 };
const LONGEST_LABEL = 26;
const NAME_GAP = 5;
/** With more lines than this in view, only those of the selection are named. */
const MOST_NAMED_LINES = 120;
/** Faded entities keep their names while there are no more than this in view, and each has this many square pixels. */
const FAINT_NAMES = { most: 36, room: 6_000 };
/** So many of the best-connected entities are named even where that hides smaller circles. */
const LANDMARKS = 3;

export type LabelStyle = keyof typeof FONT_SIZE;

export interface Label extends Point {
  text: string;
  style: LabelStyle;
  angle: number;
  emphasised: boolean;
  faint?: boolean;
  struckOut?: boolean;
}

export interface LabelArea {
  width: number;
  height: number;
  /** What lies over the picture. */
  covered: Box;
  measure(text: string, style: LabelStyle): number;
}

function shorten(text: string): string {
  const letters = [...text];
  if (letters.length <= LONGEST_LABEL) return text;
  const start = letters.slice(0, LONGEST_LABEL - 1).join('');
  return `${start.trimEnd()}…`;
}

/** 1 for below the circle, or -1 for above if a name there would hide fewer of its lines and arrows. */
function clearerSide(circle: Circle): number {
  // A line to itself is a loop on top.
  if (circle.neighbours.has(circle)) return 1;
  let balance = 0;
  for (const other of circle.neighbours) {
    const down = other.y - circle.y;
    if (Math.abs(down) > Math.abs(other.x - circle.x) * 0.3) balance += Math.sign(down);
  }
  return balance > 0 ? -1 : 1;
}

/** Places labels one at a time. A label that would cover another one or a circle is left out. */
class LabelPlacer {
  readonly labels: Label[] = [];
  readonly space: FreeSpace;
  private readonly betweenNames: FreeSpace;

  constructor(
    private readonly area: LabelArea,
    private readonly emphasis: Emphasis,
  ) {
    this.space = new FreeSpace(area.width, area.height);
    this.betweenNames = new FreeSpace(area.width, area.height);
    this.take(area.covered);
  }

  name({ circle, x, y, radius }: Disc, isLandmark = false): void {
    const strong = circle === this.emphasis.selected || circle === this.emphasis.hovered;
    const style = strong ? 'strong' : 'name';
    const text = shorten(circle.name);
    const [width, height] = [this.area.measure(text, style) + 4, FONT_SIZE[style]];
    const [aside, below] = [radius + NAME_GAP + width / 2, radius + NAME_GAP + height / 2];
    const inward = Math.min(this.area.width - width / 2, Math.max(width / 2, x));
    const side = clearerSide(circle);
    const spots = [
      { x: inward, y: y + below * side },
      { x: inward, y: y - below * side },
      { x: x + aside, y },
      { x: x - aside, y },
    ];
    const freeIn = (space: FreeSpace): Point | undefined =>
      spots.find((each) => space.isFree(boxAround(each, width, height)));
    const spot = freeIn(this.space) ?? (strong || isLandmark ? freeIn(this.betweenNames) : undefined);
    if (!spot) return;
    this.take(boxAround(spot, width, height));
    const faint = !strong && isFaded(this.emphasis, circle);
    this.labels.push({ ...spot, text, style, angle: 0, emphasised: strong, faint });
  }

  relationship(curve: Curve): void {
    const { line, points } = curve;
    const text = shorten(line.label);
    const width = this.area.measure(text, 'relationship');
    const isLoop = line.source === line.target;
    if (!isLoop && distance(points[0], points[3]) < width + 12) return;
    for (const share of isLoop ? [0.5] : [0.5, 0.62, 0.38, 0.74, 0.26]) {
      const [before, spot, after] = [pointOn(curve, share - 0.01), pointOn(curve, share), pointOn(curve, share + 0.01)];
      const angle = Math.atan((after.y - before.y) / (after.x - before.x)) || 0;
      const boxes = boxesAlong(spot, angle, width);
      if (!boxes.every((box) => this.space.isFree(box))) continue;
      for (const box of boxes) this.space.take(box);
      const emphasised = this.emphasis.lines.has(line);
      this.labels.push({ ...spot, text, style: 'relationship', angle, emphasised, struckOut: line.status === 'ended' });
      return;
    }
  }

  private take(box: Box): void {
    for (const space of [this.space, this.betweenNames]) space.take(box);
  }
}

/** Slanted text, as a chain of small squares. */
function boxesAlong({ x, y }: Point, angle: number, length: number): Box[] {
  const size = FONT_SIZE.relationship;
  const steps = Math.ceil(length / (size / 2));
  return Array.from({ length: steps + 1 }, (_, step) => {
    const offset = (step / steps - 0.5) * Math.max(0, length - size / 2);
    return boxAround({ x: x + offset * Math.cos(angle), y: y + offset * Math.sin(angle) }, size);
  });
}

/** In order of importance: the selection, the best-connected entities, relationships, then what has faded. */
export function placeLabels({ discs, curves }: Projection, emphasis: Emphasis, area: LabelArea): Label[] {
  const placer = new LabelPlacer(area, emphasis);
  const inView = (point: Point): boolean => placer.space.holds(boxAround(point, 0));
  const isPicked = ({ circle }: Disc): boolean => circle === emphasis.selected || circle === emphasis.hovered;
  const named = discs.filter((disc) => inView(disc) && !isFaded(emphasis, disc.circle));
  for (const disc of named) placer.space.take(boxAround(disc, disc.radius * 2));
  for (const disc of named.filter(isPicked)) placer.name(disc);
  for (const [rank, disc] of named.entries()) if (!isPicked(disc)) placer.name(disc, rank < LANDMARKS);

  const visible = curves.filter((curve) => inView(pointOn(curve, 0.5)));
  for (const curve of visible) if (emphasis.lines.has(curve.line)) placer.relationship(curve);
  if (emphasis.circles.size === 0 && visible.length <= MOST_NAMED_LINES) {
    for (const curve of visible) if (!emphasis.lines.has(curve.line)) placer.relationship(curve);
  }

  const faded = discs.filter((disc) => inView(disc) && isFaded(emphasis, disc.circle));
  if (faded.length <= Math.min(FAINT_NAMES.most, (area.width * area.height) / FAINT_NAMES.room)) {
    for (const disc of faded) placer.space.take(boxAround(disc, disc.radius * 2));
    for (const disc of faded) placer.name(disc);
  }
  return placer.labels;
}
