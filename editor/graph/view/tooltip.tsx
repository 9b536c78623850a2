import type { JSX } from 'preact';
import type { GraphView } from '../../../lib/graph/view/view-types';
import { dotted } from '../../ui/format';
import { counted } from '../../ui/messages';
import type { Size } from '../canvas/camera';
import type { Picked, Point } from '../canvas/scene';
import { periodText } from '../dates';
import { relationName, spaced, t } from '../text';

const GAP = 14;

export type Hover = Picked & Point;

function linesOf({ entities, relationships }: GraphView, { kind, id }: Picked): [string, string] | undefined {
  const entity = (entityId: string): GraphView['entities'][number] | undefined =>
    entities.find((each) => each.id === entityId);
  if (kind === 'entity') {
    const found = entity(id);
    return found && [found.name, `${spaced(found.type)} · ${counted('connections', found.connections)}`];
  }
  const found = relationships.find((each) => each.id === id);
  if (!found) return undefined;
  const ends = `${entity(found.sourceId)?.name} → ${entity(found.targetId)?.name}`;
  const status = found.status !== 'current' && t(`time.status.${found.status}`);
  return [relationName(found), dotted(ends, periodText(found), status)];
}

/** Opens towards the middle of the picture, so that it is never cut off. */
export function Tooltip({ view, hover, area }: { view: GraphView; hover: Hover; area: Size }): JSX.Element | null {
  const lines = linesOf(view, hover);
  const style = {
    ...(hover.x < area.width / 2 ? { left: hover.x + GAP } : { right: area.width - hover.x + GAP }),
    ...(hover.y < area.height / 2 ? { top: hover.y + GAP } : { bottom: area.height - hover.y + GAP }),
  };
  if (!lines) return null;
  return (
    <div class="amg-tooltip" role="tooltip" style={style}>
      <strong>{lines[0]}</strong>
      <div>{lines[1]}</div>
    </div>
  );
}
