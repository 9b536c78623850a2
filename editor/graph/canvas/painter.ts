import { type Emphasis, isFaded } from './emphasis';
import type { Box } from './free-space';
import { FONT_SIZE, type Label, type LabelStyle, placeLabels } from './labels';
import { type Curve, type Disc, distance, type Projection } from './projection';
import { readTheme, type Theme } from './theme';

const FADED = { line: 0.3, circle: 0.38, name: 0.5 };
const DASHES = { current: [], ended: [5, 4], future: [1.5, 3] };
const ARROW = { length: 7, halfWidth: 2.8, shortestLine: 22 };
/** Past this many, lines grow fainter and lose their arrows, so that the circles stay in front. */
const MANY_LINES = 150;

interface Stroke {
  colour: string;
  alpha: number;
  width: number;
  arrows: boolean;
}

export class Painter {
  private readonly context: CanvasRenderingContext2D;
  private readonly widths = new Map<string, number>();
  private theme: Theme | undefined;

  constructor(private readonly canvas: HTMLCanvasElement) {
    this.context = canvas.getContext('2d')!;
  }

  forgetTheme(): void {
    this.theme = undefined;
    this.widths.clear();
  }

  paint(projection: Projection, emphasis: Emphasis, { width, height }: { width: number; height: number }): void {
    const { canvas, context } = this;
    const theme = (this.theme ??= readTheme(canvas));
    const [across, down] = [Math.round(width * devicePixelRatio), Math.round(height * devicePixelRatio)];
    if (canvas.width !== across || canvas.height !== down) Object.assign(canvas, { width: across, height: down });
    context.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
    context.clearRect(0, 0, width, height);

    const crowding = Math.max(1, projection.curves.length / MANY_LINES);
    const alpha = (emphasis.circles.size > 0 ? FADED.line : 0.7) / Math.sqrt(crowding);
    const plain: Stroke = { colour: theme.line, alpha, width: 1, arrows: crowding === 1 };
    for (const curve of projection.curves) if (!emphasis.lines.has(curve.line)) this.curve(curve, plain);
    for (const disc of projection.discs) if (isFaded(emphasis, disc.circle)) this.disc(disc, emphasis, theme);
    for (const curve of projection.curves) {
      if (emphasis.lines.has(curve.line)) this.curve(curve, this.strongStroke(curve, emphasis, theme));
    }
    for (const disc of projection.discs) if (!isFaded(emphasis, disc.circle)) this.disc(disc, emphasis, theme);

    const measure = (text: string, style: LabelStyle): number => this.measure(text, style, theme);
    const area = { width, height, measure, covered: this.covered() };
    for (const label of placeLabels(projection, emphasis, area)) this.label(label, theme);
  }

  private covered(): Box {
    const buttons = this.canvas.parentElement?.querySelector<HTMLElement>('.amg-view-buttons');
    const { offsetLeft: x = 0, offsetTop: y = 0, offsetWidth: width = 0, offsetHeight: height = 0 } = buttons ?? {};
    return { x, y, width, height };
  }

  private strongStroke({ line }: Curve, { selected, hovered }: Emphasis, theme: Theme): Stroke {
    if (line === selected) return { colour: theme.selection, alpha: 1, width: 2.5, arrows: true };
    const { colour } = line.target === selected || line.target === hovered ? line.target : line.source;
    return { colour, alpha: 0.9, width: line === hovered ? 2.5 : 1.5, arrows: true };
  }

  private curve({ line, points: [start, first, second, end] }: Curve, { colour, alpha, width, arrows }: Stroke): void {
    const { context } = this;
    const hasArrow = arrows && (line.source === line.target || distance(start, end) > ARROW.shortestLine);
    const reach = distance(second, end) || 1;
    const [dx, dy] = [(end.x - second.x) / reach, (end.y - second.y) / reach];
    const scale = hasArrow ? 0.7 + width * 0.3 : 0;
    const base = { x: end.x - dx * ARROW.length * scale, y: end.y - dy * ARROW.length * scale };
    Object.assign(context, { globalAlpha: alpha, strokeStyle: colour, fillStyle: colour, lineWidth: width });
    context.setLineDash(DASHES[line.status]);
    context.beginPath();
    context.moveTo(start.x, start.y);
    context.bezierCurveTo(first.x, first.y, second.x, second.y, base.x, base.y);
    context.stroke();
    context.setLineDash([]);
    if (!hasArrow) return;
    const wing = ARROW.halfWidth * scale;
    context.beginPath();
    context.moveTo(end.x, end.y);
    context.lineTo(base.x - dy * wing, base.y + dx * wing);
    context.lineTo(base.x + dy * wing, base.y - dx * wing);
    context.fill();
  }

  private disc({ circle, x, y, radius }: Disc, emphasis: Emphasis, theme: Theme): void {
    const { context } = this;
    const fill = (colour: string, alpha: number, extra: number): void => {
      Object.assign(context, { fillStyle: colour, globalAlpha: alpha });
      context.beginPath();
      context.arc(x, y, radius + extra, 0, 2 * Math.PI);
      context.fill();
    };
    const faded = isFaded(emphasis, circle);
    if (circle === emphasis.selected) fill(theme.selection, 1, 4);
    else if (!faded) fill(circle.colour, circle === emphasis.hovered ? 0.5 : 0.18, 1.5 + Math.min(3, radius / 4));
    fill(theme.background, 1, circle === emphasis.selected ? 2 : 1);
    fill(circle.colour, faded ? FADED.circle : 1, 0);
  }

  private useFont(style: LabelStyle, theme: Theme): void {
    this.context.font = `${style === 'strong' ? 'bold ' : ''}${FONT_SIZE[style]}px ${theme.font}`;
  }

  private measure(text: string, style: LabelStyle, theme: Theme): number {
    const key = `${style} ${text}`;
    if (!this.widths.has(key)) {
      this.useFont(style, theme);
      this.widths.set(key, this.context.measureText(text).width);
    }
    return this.widths.get(key)!;
  }

  private label({ text, style, x, y, angle, emphasised, faint, struckOut }: Label, theme: Theme): void {
    const { context } = this;
    const [width, height] = [this.measure(text, style, theme) + 4, FONT_SIZE[style] + 1];
    const onLine = style === 'relationship';
    context.save();
    context.translate(x, y);
    context.rotate(angle);
    Object.assign(context, { fillStyle: theme.background, globalAlpha: onLine || emphasised ? 1 : 0.8 });
    context.beginPath();
    context.roundRect(-width / 2, -height / 2, width, height, 3);
    // A faint name must not cut a line of the selection.
    if (!faint) context.fill();
    this.useFont(style, theme);
    const fillStyle = onLine && !emphasised ? theme.quietText : theme.text;
    Object.assign(context, {
      fillStyle,
      globalAlpha: faint ? FADED.name : 1,
      textAlign: 'center',
      textBaseline: 'middle',
    });
    context.fillText(text, 0, 0.5);
    if (struckOut) context.fillRect(-width / 2, 0, width, 0.75);
    context.restore();
  }
}
