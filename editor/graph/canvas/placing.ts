import { distance } from './projection';
import type { Circle, Point } from './scene';

const SEED_RING = 110;
const DIRECTIONS = 16;

export function centreOf(points: Point[]): Point {
  const mean = (axis: keyof Point): number => points.reduce((sum, point) => sum + point[axis], 0) / points.length;
  return points.length > 0 ? { x: mean('x'), y: mean('y') } : { x: 0, y: 0 };
}

/** The circles that have no place yet: each of `starts`, followed by all that it leads to. */
function depthFirst(starts: Circle[]): Circle[] {
  const order = new Set<Circle>();
  function visit(circle: Circle): void {
    if (circle.placed || order.has(circle)) return;
    order.add(circle);
    circle.neighbours.forEach(visit);
  }
  starts.forEach(visit);
  return [...order];
}

/** On a ring in depth-first order, no two lines of a tree cross, so the forces have little to untangle. */
export function placeOnRing(circles: Circle[]): void {
  const ring = SEED_RING * Math.sqrt(circles.length);
  for (const [position, circle] of depthFirst(circles).entries()) {
    const angle = (2 * Math.PI * position) / circles.length;
    Object.assign(circle, { x: ring * Math.cos(angle), y: ring * Math.sin(angle), placed: true });
  }
}

/** Puts each newcomer at `reach` from its neighbours, or else from others of its type, on the emptiest side. */
export function placeNewcomers(circles: Circle[], reach: number): void {
  const settled = circles.filter(({ placed }) => placed);
  const crowding = (spot: Point): number => settled.reduce((sum, other) => sum + distance(spot, other) ** -3, 0);
  for (const circle of depthFirst([...settled.flatMap(({ neighbours }) => [...neighbours]), ...circles])) {
    const neighbours = [...circle.neighbours].filter(({ placed }) => placed);
    const { x, y } = centreOf(neighbours.length > 0 ? neighbours : settled.filter(({ type }) => type === circle.type));
    const spots = Array.from({ length: DIRECTIONS }, (_, step) => {
      const angle = (2 * Math.PI * step) / DIRECTIONS;
      return { x: x + reach * Math.cos(angle), y: y + reach * Math.sin(angle) };
    });
    const crowds = spots.map(crowding);
    settled.push(Object.assign(circle, spots[crowds.indexOf(Math.min(...crowds))], { placed: true }));
  }
}

/** Turns the circles so that their longest extent lies at `angle`. The forces alone hardly turn a small graph. */
export function turnLengthways(circles: Circle[], angle: number): void {
  const centre = centreOf(circles);
  const offsets = circles.map((circle) => ({ circle, x: circle.x - centre.x, y: circle.y - centre.y }));
  const slant = offsets.reduce((sum, { x, y }) => sum + 2 * x * y, 0);
  const breadth = offsets.reduce((sum, { x, y }) => sum + x * x - y * y, 0);
  const turn = angle - Math.atan2(slant, breadth) / 2;
  const [cos, sin] = [Math.cos(turn), Math.sin(turn)];
  for (const { circle, x, y } of offsets) Object.assign(circle, { x: x * cos - y * sin, y: x * sin + y * cos });
}
