import { type D3DragEvent, drag } from 'd3-drag';
import { pointer, select } from 'd3-selection';
import { Camera, prefersStillness } from './camera';
import { type Attention, emphasisOf } from './emphasis';
import { Layout } from './layout';
import { Painter } from './painter';
import { circleTowards, type Disc, discAt, distance, pickAt, project, type Projection } from './projection';
import { buildScene, type Circle, circlesAround } from './scene';
import type { EntityItem, Picked, Point, RelationshipItem, Scene } from './scene';
import { watchTheme } from './theme';

const CLICK_DISTANCE = 4;
const SMALL_PICTURE_HEIGHT = 120;
const FRAME_MS = 1000 / 60;
const MOST_STEPS_IN_A_FRAME = 4;

export interface CanvasListener {
  onPick(picked: Picked | null): void;
  /** A double click, after the `onPick` of its first half. */
  onOpen(): void;
  onHover(hover: (Picked & Point) | null): void;
}

/** The picture of a graph. It draws a frame only when something has changed, and never while it is hidden. */
export class GraphCanvas {
  readonly camera: Camera;
  private readonly layout = new Layout();
  private readonly painter: Painter;
  private readonly known = new Map<string, Circle>();
  private readonly attention: Attention = { selected: null, hovered: null, type: null };
  private readonly resizes = new ResizeObserver(() => this.resize());
  private readonly stopWatchingTheme: () => void;
  private scene: Scene = { circles: [], lines: [] };
  private projection: Projection = { discs: [], curves: [] };
  /** What the camera keeps in sight while the layout moves, when that is not the whole graph. */
  private framed: Picked | null = null;
  private frame = 0;
  private lastFrameAt = 0;
  private paused = false;

  constructor(
    private readonly canvas: HTMLCanvasElement,
    private readonly listener: CanvasListener,
  ) {
    this.painter = new Painter(canvas);
    // Before the camera's listeners, so that a drag on a circle does not pan.
    this.listenToDrags();
    this.camera = new Camera(canvas, () => this.redraw());
    this.camera.size = { width: canvas.clientWidth, height: canvas.clientHeight };
    this.listenToPointer();
    this.resizes.observe(canvas);
    this.stopWatchingTheme = watchTheme(() => {
      this.painter.forgetTheme();
      this.redraw();
    });
  }

  show(entities: EntityItem[], relationships: RelationshipItem[]): void {
    const wasEmpty = this.scene.circles.length === 0;
    const wasFramed = circlesAround(this.scene, this.framed).length > 0;
    this.scene = buildScene(entities, relationships, this.known);
    // Otherwise the view would jump back to a deleted entity on undo.
    if (wasFramed && circlesAround(this.scene, this.framed).length === 0) this.framed = null;
    this.layout.show(this.scene, this.aspect);
    if (wasEmpty) this.camera.approach(this.scene.circles, 1);
    else if (this.camera.following && !this.layout.moving) this.camera.frame(this.framedCircles);
    this.redraw();
  }

  attend(attention: Partial<Attention>): void {
    Object.assign(this.attention, attention);
    this.redraw();
  }

  focus(): void {
    this.canvas.focus({ preventScroll: true });
  }

  pause(paused: boolean): void {
    this.paused = paused;
    this.redraw();
  }

  /** Frames an entity with its neighbours, or a relationship, or with null the whole graph. */
  fit(picked: Picked | null = null): void {
    this.framed = picked;
    this.camera.following = true;
    if (!this.layout.moving) this.camera.frame(this.framedCircles);
  }

  tidy(): void {
    this.layout.tidy(this.aspect);
    this.fit();
    this.redraw();
  }

  /** The entity that an arrow key leads to, brought into sight. With nothing selected, the best-connected one. */
  stepTowards(direction: Point): Picked | null {
    const [from] = circlesAround(this.scene, this.attention.selected);
    const next = from ? circleTowards(this.scene.circles, from, direction) : this.scene.circles[0];
    if (next) this.camera.keepInSight(next);
    return next ? { kind: 'entity', id: next.id } : this.attention.selected;
  }

  destroy(): void {
    this.paused = true;
    cancelAnimationFrame(this.frame);
    this.camera.stop();
    this.resizes.disconnect();
    this.stopWatchingTheme();
  }

  private get aspect(): number {
    return this.camera.size.width / this.camera.size.height || 1;
  }

  private get framedCircles(): Circle[] {
    const { framed, attention, camera } = this;
    // A small picture has no room for both the whole graph and the names around the selection.
    const isSmall = camera.size.height < SMALL_PICTURE_HEIGHT;
    const around = circlesAround(this.scene, framed ?? (isSmall ? attention.selected : null));
    return around.length > 0 ? around : this.scene.circles;
  }

  private resize(): void {
    const { camera, canvas } = this;
    if (canvas.clientWidth === 0 || canvas.clientHeight === 0) return;
    const first = camera.size.width === 0;
    camera.size = { width: canvas.clientWidth, height: canvas.clientHeight };
    const [selected] = circlesAround(this.scene, this.attention.selected);
    if (camera.following && !selected) this.layout.reshape(this.aspect);
    if (first) camera.approach(this.framedCircles, 1);
    else if (camera.following) camera.frame(this.framedCircles);
    else if (selected) camera.keepInSight(selected);
    // At once: until then the browser would stretch the old picture.
    if (!this.paused) this.paint();
    this.redraw();
  }

  private redraw(): void {
    if (this.frame === 0 && !this.paused) this.frame = requestAnimationFrame((time) => this.drawFrame(time));
  }

  private drawFrame(time: number): void {
    const shown = !this.paused && this.canvas.clientWidth > 0;
    if (shown && this.layout.moving) this.advance(time - this.lastFrameAt);
    if (shown) this.paint();
    this.lastFrameAt = time;
    this.frame = 0;
    if (shown && this.layout.moving) this.redraw();
  }

  /** A slow machine takes more steps in a frame, so the layout settles in about the same time. */
  private advance(elapsedMs: number): void {
    const steps = Math.min(MOST_STEPS_IN_A_FRAME, Math.max(1, Math.round(elapsedMs / FRAME_MS)));
    for (let step = 0; step < steps; step++) this.layout.step();
    if (prefersStillness()) this.layout.finish();
    if (this.camera.following) this.camera.approach(this.framedCircles, this.layout.moving ? 0.12 * steps : 1);
  }

  private paint(): void {
    this.projection = project(this.scene, this.camera.transform);
    this.painter.paint(this.projection, emphasisOf(this.scene, this.attention), this.camera.size);
  }

  private pointOf(event: Event): Point {
    const [x, y] = pointer('touches' in event ? (event as TouchEvent).touches[0] : event, this.canvas);
    return { x, y };
  }

  private hover(point: Point | null): void {
    const hovered = point && pickAt(this.projection, point);
    if (hovered?.id === this.attention.hovered?.id) return;
    this.canvas.style.cursor = hovered ? 'pointer' : '';
    this.attend({ hovered });
    this.listener.onHover(hovered && { ...hovered, ...point });
  }

  private listenToPointer(): void {
    const { canvas, listener } = this;
    canvas.addEventListener('pointerdown', () => this.focus());
    canvas.addEventListener('pointermove', (event) => this.hover(event.buttons ? null : this.pointOf(event)));
    canvas.addEventListener('pointerleave', () => this.hover(null));
    canvas.addEventListener('wheel', () => this.hover(null), { capture: true, passive: true });
    canvas.addEventListener('dblclick', () => listener.onOpen());
    canvas.addEventListener('click', (event) => {
      // The first click may have opened the details and moved the picture from under the second.
      if (event.detail <= 1) listener.onPick(pickAt(this.projection, this.pointOf(event)));
      this.hover(null);
    });
  }

  private listenToDrags(): void {
    type DragEvent = D3DragEvent<HTMLCanvasElement, unknown, Disc>;
    let moved = false;
    const dragging = drag<HTMLCanvasElement, unknown, Disc | undefined>()
      .container(this.canvas)
      .clickDistance(CLICK_DISTANCE)
      .subject((event: DragEvent) => discAt(this.projection, event))
      .on('drag', (event: DragEvent) => {
        moved ||= distance(event, event.subject) > CLICK_DISTANCE;
        if (!moved) return;
        const [x, y] = this.camera.transform.invert([event.x, event.y]);
        this.camera.following = false;
        this.layout.drag(event.subject.circle, { x, y });
        this.redraw();
      })
      .on('end', () => {
        moved = false;
        this.layout.drop();
      });
    select(this.canvas).call(dragging);
  }
}
