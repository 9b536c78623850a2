import { forceCollide, forceLink, forceManyBody, forceSimulation, forceX, forceY } from 'd3-force';
import { type Circle, groupBy, type Line, type Point, type Scene } from './scene';

const LINE_LENGTH = 105;
const ELBOW_ROOM = 20;
const REPULSION = -420;
const GRAVITY = 0.045;
const CLUSTER_PULL = 0.11;
const GOLDEN_ANGLE = Math.PI * (3 - Math.sqrt(5));
/** The wild first steps are taken unseen, as far as this time allows. */
const HEAD_START = { untilAlpha: 0.25, ms: 120 };

function centreOf(points: Point[]): Point {
  const mean = (axis: keyof Point): number => points.reduce((sum, point) => sum + point[axis], 0) / points.length;
  return points.length > 0 ? { x: mean('x'), y: mean('y') } : { x: 0, y: 0 };
}

function placeAround(circle: Circle, centre: Point, index: number, spacing: number): void {
  const distance = spacing * Math.sqrt(index + 1);
  circle.x = centre.x + distance * Math.cos(index * GOLDEN_ANGLE);
  circle.y = centre.y + distance * Math.sin(index * GOLDEN_ANGLE);
  circle.placed = true;
}

/** A force-directed layout in which entities of one type draw together. The caller steps it. */
export class Layout {
  private readonly simulation = forceSimulation<Circle>().alphaDecay(0.035).alphaMin(0.004).alpha(0).stop();
  private circles: Circle[] = [];
  private clusters: Circle[][] = [];

  get moving(): boolean {
    return Math.max(this.simulation.alpha(), this.simulation.alphaTarget()) >= this.simulation.alphaMin();
  }

  /** Circles that have a place stay exactly there, and newcomers settle among them. `aspect` is width over height. */
  show({ circles, lines }: Scene, aspect: number): void {
    this.circles = circles;
    this.clusters = [...groupBy(circles, (circle) => circle.type).values()];
    const newcomers = circles.filter((circle) => !circle.placed);
    const fresh = newcomers.length === circles.length;
    if (fresh) this.seed();
    else if (newcomers.length > 0) this.admit(newcomers);
    this.simulation.force('lines', null).nodes(circles);
    this.setForces(lines);
    if (fresh) this.tidy(aspect);
    if (fresh) this.runAhead();
  }

  /** Lets every circle go, those placed by hand too. */
  tidy(aspect: number): void {
    for (const circle of this.circles) circle.pinned = false;
    this.release();
    const stretch = Math.min(2, Math.max(0.6, aspect));
    this.simulation.force('x', forceX(0).strength(GRAVITY / stretch)).force('y', forceY(0).strength(GRAVITY * stretch));
    this.simulation.alpha(1);
  }

  step(): void {
    this.simulation.tick();
  }

  finish(): void {
    while (this.simulation.alphaTarget() === 0 && this.moving) this.step();
  }

  /** The circle's neighbours follow it; the rest of the picture holds still. */
  drag(circle: Circle, { x, y }: Point): void {
    if (this.simulation.alphaTarget() === 0) {
      this.hold(this.circles.filter((other) => !circle.neighbours.has(other)));
      this.release([...circle.neighbours]);
    }
    Object.assign(circle, { x, y, fx: x, fy: y, pinned: true });
    this.simulation.alphaTarget(0.2);
  }

  drop(): void {
    this.simulation.alphaTarget(0);
  }

  private hold(circles: Circle[]): void {
    for (const circle of circles) Object.assign(circle, { fx: circle.x, fy: circle.y });
  }

  private release(circles = this.circles): void {
    for (const circle of circles) if (!circle.pinned) Object.assign(circle, { fx: null, fy: null });
  }

  private seed(): void {
    const ring = this.clusters.length > 1 ? 40 * Math.sqrt(this.circles.length) : 0;
    for (const [position, cluster] of this.clusters.entries()) {
      const angle = (2 * Math.PI * position) / this.clusters.length;
      const centre = { x: ring * Math.cos(angle), y: ring * Math.sin(angle) };
      for (const [index, circle] of cluster.entries()) placeAround(circle, centre, index, 25);
    }
  }

  private admit(newcomers: Circle[]): void {
    const settled = this.circles.filter((circle) => circle.placed);
    if (!this.moving) this.hold(settled);
    for (const [index, circle] of newcomers.entries()) {
      const neighbours = [...circle.neighbours].filter((other) => other.placed);
      const kin = neighbours.length > 0 ? neighbours : settled.filter((other) => other.type === circle.type);
      placeAround(circle, centreOf(kin), index, 30);
    }
    this.simulation.alpha(Math.max(0.7, this.simulation.alpha()));
  }

  private runAhead(): void {
    const deadline = performance.now() + HEAD_START.ms;
    while (this.simulation.alpha() > HEAD_START.untilAlpha && performance.now() < deadline) this.step();
  }

  private setForces(lines: Line[]): void {
    // Without this, a dense graph pulls itself into one knot.
    const slack = Math.max(1, lines.length / this.circles.length / 1.5);
    const springs = forceLink<Circle, Line>(lines.filter(({ source, target }) => source !== target))
      .distance(({ source, target }) => LINE_LENGTH + source.radius + target.radius)
      .strength(({ source, target }) => 0.7 / slack / Math.min(source.neighbours.size, target.neighbours.size));
    const elbows = forceCollide<Circle>((circle) => circle.radius + ELBOW_ROOM);
    this.simulation
      .force('lines', springs)
      .force('repulsion', forceManyBody().strength(REPULSION).distanceMax(700))
      .force('clusters', (alpha) => this.pullClusters(alpha))
      .force('elbows', elbows);
  }

  private pullClusters(alpha: number): void {
    if (this.clusters.length < 2) return;
    for (const cluster of this.clusters) {
      const centre = centreOf(cluster);
      for (const circle of cluster) {
        circle.vx = (circle.vx ?? 0) + (centre.x - circle.x) * CLUSTER_PULL * alpha;
        circle.vy = (circle.vy ?? 0) + (centre.y - circle.y) * CLUSTER_PULL * alpha;
      }
    }
  }
}
