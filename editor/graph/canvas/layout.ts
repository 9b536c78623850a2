import { forceCollide, forceLink, forceManyBody, forceSimulation, forceX, forceY } from 'd3-force';
import { groupBy } from '../../../lib/common/collections';
import { clearLines } from './clear-lines';
import { centreOf, placeNewcomers, placeOnRing, turnLengthways } from './placing';
import type { Circle, Line, Point, Scene } from './scene';

const LINE_LENGTH = 85;
const ELBOW_ROOM = 20;
const REPULSION = -800;
const GRAVITY = 0.045;
const FEW_CIRCLES = 10;
const CLUSTER_PULL = 0.15;
/** Until the layout has cooled to this, circles must be free to cross lines. */
const UNTANGLED_ALPHA = 0.2;
/** Among more lines than this, no place is clear of them. */
const MOST_CLEARED_LINES = 200;
/** The layout takes the shape of its frame, as width over height, within these. */
const STRETCH = { least: 0.6, most: 2 };
/** The wild first steps are taken unseen, as far as this time allows. */
const HEAD_START = { untilAlpha: 0.25, ms: 120 };

function stretchFor(aspect: number): number {
  return Math.min(STRETCH.most, Math.max(STRETCH.least, aspect));
}

/** A force-directed layout in which entities of one type draw together. The caller steps it. */
export class Layout {
  private readonly simulation = forceSimulation<Circle>().alphaDecay(0.035).alphaMin(0.004).alpha(0).stop();
  private circles: Circle[] = [];
  private clusters: Circle[][] = [];
  private stretch = 1;

  get moving(): boolean {
    return Math.max(this.simulation.alpha(), this.simulation.alphaTarget()) >= this.simulation.alphaMin();
  }

  /** Circles that have a place stay exactly there, and newcomers settle among them. `aspect` is width over height. */
  show({ circles, lines }: Scene, aspect: number): void {
    this.circles = circles;
    this.clusters = [...groupBy(circles, (circle) => circle.type).values()];
    const newcomers = circles.filter((circle) => !circle.placed);
    const fresh = newcomers.length === circles.length;
    if (fresh) placeOnRing(this.clusters.flat());
    else if (newcomers.length > 0) this.admit();
    this.simulation.force('lines', null).nodes(circles);
    this.setForces(lines);
    this.setGravity();
    if (fresh) this.tidy(aspect);
    if (fresh) this.runAhead();
  }

  /** Lets every circle go, those placed by hand too. */
  tidy(aspect: number): void {
    for (const circle of this.circles) circle.pinned = false;
    this.release();
    this.stretch = stretchFor(aspect);
    this.setGravity();
    this.simulation.alpha(1);
  }

  /** A tall layout would waste a wide frame, and the other way round. One arranged by hand stays as it is. */
  reshape(aspect: number): void {
    const change = stretchFor(aspect) / this.stretch;
    if (Math.max(change, 1 / change) > 2 && !this.circles.some(({ pinned }) => pinned)) this.tidy(aspect);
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

  private admit(): void {
    if (!this.moving) this.hold(this.circles.filter(({ placed }) => placed));
    placeNewcomers(this.circles, LINE_LENGTH + ELBOW_ROOM);
    this.simulation.alpha(Math.max(0.7, this.simulation.alpha()));
  }

  /** A few circles lie flatter than many, so that the names on their lines fit in a low frame. */
  private setGravity(): void {
    const { stretch, circles } = this;
    const flattening = 1 + (Math.max(0, stretch - 1) * FEW_CIRCLES) / (circles.length + 2);
    this.simulation.force('x', forceX(0).strength(GRAVITY / stretch));
    this.simulation.force('y', forceY(0).strength(GRAVITY * stretch * flattening));
  }

  private runAhead(): void {
    const deadline = performance.now() + HEAD_START.ms;
    while (this.simulation.alpha() > HEAD_START.untilAlpha && performance.now() < deadline) this.step();
    turnLengthways(this.circles, this.stretch >= 1 ? 0 : Math.PI / 2);
  }

  private setForces(lines: Line[]): void {
    // Without this, a dense graph pulls itself into one knot.
    const slack = Math.max(1, lines.length / this.circles.length / 1.5);
    const springs = forceLink<Circle, Line>(lines.filter(({ source, target }) => source !== target))
      .distance(({ source, target }) => LINE_LENGTH + source.radius + target.radius)
      .strength(({ source, target }) => 0.7 / slack / Math.min(source.neighbours.size, target.neighbours.size));
    const isSparse = lines.length <= MOST_CLEARED_LINES;
    const elbows = forceCollide<Circle>((circle) => circle.radius + ELBOW_ROOM);
    this.simulation
      .force('lines', springs)
      .force('repulsion', forceManyBody().strength(REPULSION).distanceMax(700))
      .force('clusters', (alpha) => this.pullClusters(alpha))
      .force('elbows', elbows)
      .force('clearance', (alpha) => isSparse && alpha < UNTANGLED_ALPHA && clearLines(this.circles, lines));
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
