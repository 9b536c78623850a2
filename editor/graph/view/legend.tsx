import type { JSX } from 'preact';
import { groupBy } from '../../../lib/common/collections';
import type { EntitySummary } from '../../../lib/graph/view/view-types';
import { spaced, t } from '../text';
import type { TypeColours } from '../type-colours';
import { Dot } from '../widgets/entity-label';

interface Props {
  entities: EntitySummary[];
  colours: TypeColours;
  chosen: string | null;
  onChoose(type: string | null): void;
}

/** The types on show, commonest first. A click makes one stand out. */
export function Legend({ entities, colours, chosen, onChoose }: Props): JSX.Element {
  const groups = [...groupBy(entities, ({ type }) => type)].sort(([, a], [, b]) => b.length - a.length);
  return (
    <div class="amg-legend" role="group" aria-label={t('legend')}>
      {groups.map(([type, members]) => (
        <button
          key={type}
          type="button"
          aria-pressed={type === chosen}
          onClick={() => onChoose(type === chosen ? null : type)}
        >
          <Dot colour={colours.of(type)} />
          <span class="am-clip">{spaced(type)}</span> <span class="am-hint">{members.length}</span>
        </button>
      ))}
    </div>
  );
}
