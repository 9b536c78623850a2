import type { JSX } from 'preact';
import type { Connection } from '../../../lib/graph/view/view-types';
import { periodText } from '../dates';
import { relationName, t } from '../text';
import type { Explorer } from '../view/use-explorer';
import { EntityLink } from '../widgets/entity-label';
import { StatusMark } from './parts';

interface Props {
  explorer: Explorer;
  direction: 'outgoing' | 'incoming';
  connections: Connection[];
}

export function Connections({ explorer, direction, connections }: Props): JSX.Element | null {
  if (connections.length === 0) return null;
  const title = t(`details.${direction}`);
  return (
    <>
      <h4>{title}</h4>
      <ul class="amg-connections" aria-label={title}>
        {connections.map((connection) => {
          const { id, other, status } = connection;
          const [name, period] = [relationName(connection), periodText(connection)];
          const parts = [
            <button
              key="type"
              type="button"
              class="amg-relation am-clip"
              title={`${name}: ${t('details.openRelationship')}`}
              onClick={() => explorer.reveal({ kind: 'relationship', id })}
            >
              {name}
            </button>,
            <EntityLink key="other" explorer={explorer} entity={other} />,
          ];
          return (
            <li key={id}>
              {direction === 'outgoing' ? parts : parts.toReversed()}
              <StatusMark status={status} />
              {period && <span class="am-hint">{period}</span>}
            </li>
          );
        })}
      </ul>
    </>
  );
}
