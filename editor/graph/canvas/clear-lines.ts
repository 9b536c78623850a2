import type { Circle, Line } from './scene';

const CLEARANCE = 20;
const STRENGTH = 0.25;

function push(circle: Circle, x: number, y: number, share: number): void {
  circle.vx = (circle.vx ?? 0) + x * share;
  circle.vy = (circle.vy ?? 0) + y * share;
}

/** Moves circles and lines apart: a line that runs through a circle reads as two relationships that do not exist. */
export function clearLines(circles: Circle[], lines: Line[]): void {
  for (const { source, target } of lines) {
    const [dx, dy] = [target.x - source.x, target.y - source.y];
    const length = Math.hypot(dx, dy);
    for (const circle of circles) {
      const along = ((circle.x - source.x) * dx + (circle.y - source.y) * dy) / length ** 2;
      if (circle === source || circle === target || !(along > 0 && along < 1)) continue;
      const aside = ((circle.y - source.y) * dx - (circle.x - source.x) * dy) / length;
      const overlap = circle.radius + CLEARANCE - Math.abs(aside);
      if (overlap <= 0) continue;
      const force = ((aside < 0 ? -overlap : overlap) * STRENGTH) / length;
      push(circle, -dy, dx, force);
      push(source, dy, -dx, force * (1 - along));
      push(target, dy, -dx, force * along);
    }
  }
}
