import type { ZoomTransform } from 'd3-zoom';
import type { Circle, Line, Picked, Point, Scene } from './scene';

const LINE_GAP = 2;
const LOOP_HEIGHT = 40;
const CURVE_SAMPLES = 12;
const POINTER_SLACK = 5;

/** A circle in screen pixels. */
export interface Disc extends Point {
  circle: Circle;
  radius: number;
}

/** A line in screen pixels: a cubic curve from rim to rim. */
export interface Curve {
  line: Line;
  points: [Point, Point, Point, Point];
}

export interface Projection {
  discs: Disc[];
  curves: Curve[];
}

export function distance(a: Point, b: Point): number {
  return Math.hypot(a.x - b.x, a.y - b.y);
}

function between(a: Point, b: Point, share: number): Point {
  return { x: a.x + (b.x - a.x) * share, y: a.y + (b.y - a.y) * share };
}

export function pointOn({ points: [a, b, c, d] }: Curve, share: number): Point {
  const middle = between(b, c, share);
  return between(between(between(a, b, share), middle, share), between(middle, between(c, d, share), share), share);
}

function rim(disc: Disc, towards: Point): Point {
  return between(disc, towards, (disc.radius + LINE_GAP) / (distance(disc, towards) || 1));
}

function loop(disc: Disc, height: number): Curve['points'] {
  const reach = disc.radius + height;
  const [left, right] = [-0.7, 0.7].map((side) => ({ x: disc.x + side * reach, y: disc.y - reach })) as [Point, Point];
  return [rim(disc, left), left, right, rim(disc, right)];
}

function arc(from: Disc, to: Disc, bend: number): Curve['points'] {
  const offset = (2 * bend) / (distance(from, to) || 1);
  const middle = between(from, to, 0.5);
  const control = { x: middle.x - (to.y - from.y) * offset, y: middle.y + (to.x - from.x) * offset };
  const [start, end] = [rim(from, control), rim(to, control)];
  return [start, between(start, control, 2 / 3), between(end, control, 2 / 3), end];
}

/** Circles change size more slowly than distances do, so they stay visible from afar and leave room close up. */
export function project({ circles, lines }: Scene, transform: ZoomTransform): Projection {
  const size = transform.k ** (transform.k < 1 ? 0.75 : 0.35);
  const discs = new Map<Circle, Disc>();
  for (const circle of circles) {
    const [x, y] = transform.apply([circle.x, circle.y]);
    discs.set(circle, { circle, x, y, radius: Math.max(2.5, circle.radius * size) });
  }
  const curves = lines.map((line) => {
    const [from, to] = [discs.get(line.source)!, discs.get(line.target)!];
    return {
      line,
      points: from === to ? loop(from, (LOOP_HEIGHT + line.bend) * size) : arc(from, to, line.bend * size),
    };
  });
  return { discs: [...discs.values()], curves };
}

function nearest<Item>(items: Item[], gapOf: (item: Item) => number, within: number): Item | undefined {
  let best: Item | undefined;
  let smallest = within;
  for (const item of items) {
    const gap = gapOf(item);
    if (gap < smallest) [best, smallest] = [item, gap];
  }
  return best;
}

function gapToSegment(point: Point, a: Point, b: Point): number {
  const along = ((point.x - a.x) * (b.x - a.x) + (point.y - a.y) * (b.y - a.y)) / (distance(a, b) ** 2 || 1);
  return distance(point, between(a, b, Math.min(1, Math.max(0, along))));
}

function gapToCurve(point: Point, curve: Curve): number {
  const pieces = curve.line.bend === 0 && curve.line.source !== curve.line.target ? 1 : CURVE_SAMPLES;
  const gapToPiece = (_: unknown, index: number): number =>
    gapToSegment(point, pointOn(curve, index / pieces), pointOn(curve, (index + 1) / pieces));
  return Math.min(...Array.from({ length: pieces }, gapToPiece));
}

export function discAt({ discs }: Projection, point: Point): Disc | undefined {
  return nearest(discs, (disc) => distance(disc, point) - disc.radius, POINTER_SLACK);
}

export function pickAt(projection: Projection, point: Point): Picked | null {
  const disc = discAt(projection, point);
  if (disc) return { kind: 'entity', id: disc.circle.id };
  const curve = nearest(projection.curves, (each) => gapToCurve(point, each), POINTER_SLACK);
  return curve ? { kind: 'relationship', id: curve.line.id } : null;
}

/** The next circle in a direction, for the arrow keys. One straight ahead wins over a closer one to the side. */
export function circleTowards(circles: Circle[], from: Point, direction: Point): Circle | undefined {
  function cost(circle: Circle): number {
    const [dx, dy] = [circle.x - from.x, circle.y - from.y];
    const ahead = dx * direction.x + dy * direction.y;
    return ahead > 0 ? ahead + 2 * Math.abs(dx * direction.y - dy * direction.x) : Infinity;
  }
  return nearest(circles, cost, Infinity);
}
