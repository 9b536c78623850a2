import type { SimulationNodeDatum } from 'd3-force';
import { groupBy } from '../../../lib/common/collections';
import type { RelationshipSummary } from '../../../lib/graph/view/view-types';

const SMALLEST_RADIUS = 7;
const RADIUS_RANGE = 17;
/** Keeps the best-connected entity of a young graph from filling the view. */
const FEWEST_FOR_FULL_SIZE = 12;
const PARALLEL_GAP = 22;

export interface Point {
  x: number;
  y: number;
}

export interface EntityItem {
  id: string;
  name: string;
  type: string;
  colour: string;
  connections: number;
}

export interface RelationshipItem {
  id: string;
  sourceId: string;
  targetId: string;
  label: string;
  status: RelationshipSummary['status'];
}

export interface Picked {
  kind: 'entity' | 'relationship';
  id: string;
}

export interface Circle extends EntityItem, SimulationNodeDatum {
  x: number;
  y: number;
  radius: number;
  /** False until the layout has given it a place. */
  placed: boolean;
  /** Dropped somewhere by hand. */
  pinned: boolean;
  neighbours: Set<Circle>;
}

export interface Line extends RelationshipItem {
  source: Circle;
  target: Circle;
  /** How far its middle stands off the straight way, so that lines between the same two circles stay apart. */
  bend: number;
}

export interface Scene {
  /** Best connected first. */
  circles: Circle[];
  lines: Line[];
}

function bendParallels(lines: Line[]): void {
  for (const group of groupBy(lines, (line) => [line.sourceId, line.targetId].sort().join()).values()) {
    for (const [index, line] of group.entries()) {
      const direction = line.sourceId < line.targetId ? 1 : -1;
      const step = line.source === line.target ? index : (index - (group.length - 1) / 2) * direction;
      line.bend = step * PARALLEL_GAP;
    }
  }
}

/** Circles that are in `known` keep their identity and their place; new ones are added to it. */
export function buildScene(
  entities: EntityItem[],
  relationships: RelationshipItem[],
  known: Map<string, Circle>,
): Scene {
  const most = Math.max(FEWEST_FOR_FULL_SIZE, ...entities.map((entity) => entity.connections));
  const shown = new Map<string, Circle>();
  for (const entity of entities) {
    const radius = SMALLEST_RADIUS + RADIUS_RANGE * (entity.connections / most) ** 0.7;
    const before = known.get(entity.id) ?? { x: 0, y: 0, placed: false, pinned: false };
    const circle = Object.assign(before, entity, { radius, neighbours: new Set<Circle>() });
    known.set(entity.id, circle);
    shown.set(entity.id, circle);
  }
  const lines = relationships.flatMap((relationship) => {
    const [source, target] = [shown.get(relationship.sourceId), shown.get(relationship.targetId)];
    if (!source || !target) return [];
    source.neighbours.add(target);
    target.neighbours.add(source);
    return [{ ...relationship, source, target, bend: 0 }];
  });
  bendParallels(lines);
  return { circles: [...shown.values()].sort((a, b) => b.connections - a.connections), lines };
}

/** The circles that belong to a selection: an entity and its neighbours, or both ends of a relationship. */
export function circlesAround(scene: Scene, picked: Picked | null): Circle[] {
  if (picked?.kind === 'entity') {
    const circle = scene.circles.find(({ id }) => id === picked.id);
    return circle ? [circle, ...circle.neighbours] : [];
  }
  const line = scene.lines.find(({ id }) => id === picked?.id);
  return line ? [line.source, line.target] : [];
}
