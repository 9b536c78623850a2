import { select, type Selection } from 'd3-selection';
import 'd3-transition';
import { type D3ZoomEvent, zoom, zoomIdentity, type ZoomTransform, zoomTransform } from 'd3-zoom';
import type { Circle, Point } from './scene';

const SCALE = { least: 0.05, most: 6, mostWhenFitting: 1.35 };
const GLIDE_MS = 400;

export interface Size {
  width: number;
  height: number;
}

export function prefersStillness(): boolean {
  return matchMedia('(prefers-reduced-motion: reduce)').matches;
}

/** Pan and zoom, by the pointer or on request. */
export class Camera {
  size: Size = { width: 0, height: 0 };
  /** Whether the view keeps the whole graph in sight. Any pan or zoom by the user ends that. */
  following = true;
  private readonly behaviour = zoom<HTMLCanvasElement, unknown>().scaleExtent([SCALE.least, SCALE.most]);
  private readonly surface: Selection<HTMLCanvasElement, unknown, null, undefined>;

  constructor(
    private readonly canvas: HTMLCanvasElement,
    onMove: () => void,
  ) {
    this.behaviour.clickDistance(4).on('zoom', ({ sourceEvent }: D3ZoomEvent<HTMLCanvasElement, unknown>) => {
      if (sourceEvent) this.following = false;
      onMove();
    });
    this.surface = select(canvas).call(this.behaviour).on('dblclick.zoom', null);
  }

  get transform(): ZoomTransform {
    return zoomTransform(this.canvas);
  }

  /** `share` of the way to the view that holds all the circles, at once. */
  approach(circles: Circle[], share: number): void {
    const [from, to] = [this.transform, this.framing(circles)];
    const mix = (key: 'x' | 'y' | 'k'): number => from[key] + (to[key] - from[key]) * share;
    this.surface.call(this.behaviour.transform, zoomIdentity.translate(mix('x'), mix('y')).scale(mix('k')));
  }

  frame(circles: Circle[]): void {
    this.glide(this.framing(circles));
  }

  /** Moves only if the circle is out of sight. */
  keepInSight(circle: Circle): void {
    const [x, y] = this.transform.apply([circle.x, circle.y]);
    const { width, height } = this.size;
    if (Math.min(x, y, width - x, height - y) < 24) this.glide(this.centredOn(circle, this.transform.k));
  }

  zoomBy(factor: number): void {
    const [x, y] = this.transform.invert([this.size.width / 2, this.size.height / 2]);
    this.following = false;
    this.glide(this.centredOn({ x, y }, Math.min(SCALE.most, Math.max(SCALE.least, this.transform.k * factor))), 180);
  }

  panBy({ x, y }: Point): void {
    this.following = false;
    this.surface.call(this.behaviour.translateBy, x / this.transform.k, y / this.transform.k);
  }

  stop(): void {
    this.surface.interrupt();
  }

  private glide(transform: ZoomTransform, ms = GLIDE_MS): void {
    if (prefersStillness()) this.surface.call(this.behaviour.transform, transform);
    else this.surface.transition().duration(ms).call(this.behaviour.transform, transform);
  }

  private centredOn({ x, y }: Point, scale: number): ZoomTransform {
    const { width, height } = this.size;
    return zoomIdentity.translate(width / 2 - x * scale, height / 2 - y * scale).scale(scale);
  }

  private framing(circles: Circle[]): ZoomTransform {
    if (circles.length === 0) return this.centredOn({ x: 0, y: 0 }, 1);
    const span = (axis: keyof Point): [number, number] => [
      Math.min(...circles.map((circle) => circle[axis] - circle.radius)),
      Math.max(...circles.map((circle) => circle[axis] + circle.radius)),
    ];
    const [[left, right], [top, bottom]] = [span('x'), span('y')];
    const { width, height } = this.size;
    const room = { x: width - Math.min(130, width * 0.26), y: height - Math.min(80, height * 0.24) };
    const scale = Math.min(SCALE.mostWhenFitting, room.x / (right - left), room.y / (bottom - top));
    return this.centredOn({ x: (left + right) / 2, y: (top + bottom) / 2 }, Math.max(SCALE.least, scale));
  }
}
