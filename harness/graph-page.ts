import type { Locator, Page } from 'playwright-core';
import { canvasNode } from './browser';

export interface Point {
  x: number;
  y: number;
}

/** The latest frame, in the canvas's own pixels. */
export interface Picture {
  /** How many have been drawn so far. */
  frames: number;
  labels: (Point & { text: string; faint: boolean })[];
  circles: (Point & { radius: number; colour: string })[];
  lines: [Point, Point][];
}

/** A canvas has no elements to look for, so this notes what is drawn on it. */
const WATCH_DRAWING = `(() => {
  const drawing = (window.drawing = { frames: 0, labels: [], circles: [], lines: [] });
  const { prototype } = CanvasRenderingContext2D;
  function watch(method, note) {
    const original = prototype[method];
    prototype[method] = function (...values) {
      if (this.canvas.closest('.amg')) note(this, ...values);
      return original.apply(this, values);
    };
  }
  watch('clearRect', () => Object.assign(drawing, { frames: drawing.frames + 1, labels: [], circles: [], lines: [] }));
  watch('fillText', (context, text) => {
    const { e, f } = context.getTransform();
    drawing.labels.push({ text, faint: context.globalAlpha < 1, x: e / devicePixelRatio, y: f / devicePixelRatio });
  });
  let start;
  watch('moveTo', (context, x, y) => (start = { x, y }));
  watch('bezierCurveTo', (context, ...points) => drawing.lines.push([start, { x: points[4], y: points[5] }]));
  // A circle is several discs on one spot, and the last has its colour.
  watch('arc', (context, x, y, radius) => {
    const last = drawing.circles.at(-1);
    if (last?.x === x && last.y === y) drawing.circles.pop();
    drawing.circles.push({ x, y, radius, colour: context.fillStyle });
  });
})()`;

const AT_REST = `(async () => {
  for (let still = 0; still < 6; ) {
    const { frames } = drawing;
    await new Promise(requestAnimationFrame);
    still = frames === drawing.frames ? still + 1 : 0;
  }
  return drawing;
})()`;

/** The Graph tab, as a user handles it. */
export class GraphPage {
  readonly root: Locator;
  readonly canvas: Locator;
  readonly pane: Locator;
  readonly totals: Locator;
  readonly notice: Locator;

  constructor(readonly page: Page) {
    this.root = page.locator('.amg');
    this.canvas = this.root.locator('canvas');
    this.pane = this.root.locator('.amg-pane');
    this.totals = this.root.locator('.amg-totals');
    this.notice = this.root.locator('.amg-status');
  }

  /** Later loads are watched from their start: the editor reopens the panel, and a picture at rest is not redrawn. */
  static async watching(page: Page): Promise<GraphPage> {
    await page.addInitScript(WATCH_DRAWING);
    await page.evaluate(WATCH_DRAWING);
    return new GraphPage(page);
  }

  async open(nodeId: string): Promise<void> {
    await canvasNode(this.page, nodeId).locator('.agent-brain').click();
    await this.totals.waitFor({ state: 'attached' });
  }

  async toggleLargeView(): Promise<void> {
    await this.page.locator('.am-header > .am-icon-button').click();
  }

  button(name: string, within = this.root): Locator {
    return within.getByRole('button', { name, exact: true });
  }

  field(name: string): Locator {
    return this.pane.locator('form').getByLabel(name, { exact: true });
  }

  async chooseFromMenu(name: string): Promise<void> {
    await this.button('More').click();
    await this.root.getByRole('menu').getByText(name).click();
  }

  async pick(picker: Locator, name: string): Promise<void> {
    await picker.fill(name);
    await this.root.getByRole('listbox').getByText(name, { exact: true }).first().click();
  }

  async chooseLayer(name: string): Promise<void> {
    await this.root.getByTitle('Choose a layer').click();
    await this.pane.getByRole('button', { name }).click();
  }

  /** Fills in these fields of the open form, by their labels, and saves it. */
  async save(values: Record<string, string> = {}): Promise<void> {
    for (const [name, value] of Object.entries(values)) await this.field(name).fill(value);
    await this.button('Save').click();
  }

  /** The rows of a list in the side pane, sorted. */
  async rows(list: string): Promise<string[]> {
    return (await this.pane.getByRole('list', { name: list }).locator('li').allTextContents()).sort();
  }

  /** Selects an entity through the search box. */
  async find(name: string): Promise<void> {
    await this.pick(this.root.getByRole('combobox', { name: 'Search' }), name);
    await this.showsDetailsOf(name);
  }

  async showsDetailsOf(title: string): Promise<void> {
    await this.root.getByRole('region', { name: title, exact: true }).locator('dl').waitFor();
  }

  /** Waits until the picture has come to rest. */
  picture(): Promise<Picture> {
    return this.page.evaluate(AT_REST);
  }

  /** Those that have not faded. */
  async labels(): Promise<string[]> {
    return (await this.picture()).labels.flatMap(({ text, faint }) => (faint ? [] : text)).sort();
  }

  framesDrawn(): Promise<number> {
    return this.page.evaluate('drawing.frames');
  }

  /** A relationship's name lies on its line. */
  async lineNamed(text: string): Promise<Point> {
    const label = (await this.picture()).labels.find((each) => each.text === text);
    if (!label) throw new Error(`The picture has no label "${text}".`);
    return { x: label.x, y: label.y };
  }

  /** The circle next to that name. */
  async circleNamed(text: string): Promise<Point> {
    const label = await this.lineNamed(text);
    const gap = ({ x, y }: Point): number => Math.hypot(x - label.x, y - label.y);
    const { x, y } = (await this.picture()).circles.toSorted((a, b) => gap(a) - gap(b))[0]!;
    return { x, y };
  }
}
