import { type Circle, circlesAround, type Line, type Picked, type Scene } from './scene';

export interface Attention {
  selected: Picked | null;
  hovered: Picked | null;
  /** A type chosen in the legend. */
  type: string | null;
}

/** What stands out. While `circles` has any, everything else fades. */
export interface Emphasis {
  circles: Set<Circle>;
  lines: Set<Line>;
  selected: Circle | Line | undefined;
  hovered: Circle | Line | undefined;
}

function find({ circles, lines }: Scene, picked: Picked | null): Circle | Line | undefined {
  return picked ? (picked.kind === 'entity' ? circles : lines).find(({ id }) => id === picked.id) : undefined;
}

export function emphasisOf(scene: Scene, attention: Attention): Emphasis {
  const [selected, hovered] = [find(scene, attention.selected), find(scene, attention.hovered)];
  const touches = (line: Line): boolean =>
    [selected, hovered].some((item) => item === line || item === line.source || item === line.target);
  const ofType = scene.circles.filter((circle) => circle.type === attention.type);
  const core = selected ? circlesAround(scene, attention.selected) : ofType;
  return {
    circles: new Set(core.length > 0 ? [...core, ...circlesAround(scene, attention.hovered)] : []),
    lines: new Set(scene.lines.filter(touches)),
    selected,
    hovered,
  };
}

export function isFaded({ circles }: Emphasis, circle: Circle): boolean {
  return circles.size > 0 && !circles.has(circle);
}
