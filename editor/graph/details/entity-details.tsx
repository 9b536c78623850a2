import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import type { Connection, EntitySummary, GraphView } from '../../../lib/graph/view/view-types';
import { spaced, t } from '../text';
import type { Explorer } from '../view/use-explorer';
import { Button, CommandButton } from '../widgets/buttons';
import { Dot, EntityLink } from '../widgets/entity-label';
import { SidePane } from '../widgets/side-pane';
import { Field, PropertyFields, Sources } from './parts';
import { type DetailsProps, useDetails } from './use-details';

interface ConnectionsProps {
  explorer: Explorer;
  direction: 'outgoing' | 'incoming';
  connections: Connection[];
}

function Connections({ explorer, direction, connections }: ConnectionsProps): JSX.Element | null {
  if (connections.length === 0) return null;
  const title = t(`details.${direction}`);
  return (
    <>
      <h4>{title}</h4>
      <ul class="amg-connections" aria-label={title}>
        {connections.map(({ id, type, other, validTo, sourceId, targetId }) => {
          const parts = [
            <button
              key="type"
              type="button"
              class="amg-relation amg-clip"
              title={`${spaced(type)}: ${t('details.openRelationship')}`}
              onClick={() => explorer.reveal({ kind: 'relationship', id }, [sourceId, targetId])}
            >
              {spaced(type)}
            </button>,
            <EntityLink key="other" explorer={explorer} entity={other} />,
          ];
          return (
            <li key={id}>
              {direction === 'outgoing' ? parts : parts.toReversed()}
              {validTo && <span class="amg-quiet amg-ended">{t('details.ended')}</span>}
            </li>
          );
        })}
      </ul>
    </>
  );
}

function hasUndrawnConnections({ id, connections }: EntitySummary, view?: GraphView): boolean {
  if (!view || view.entities.length === view.totals.entities) return false;
  const drawn = view.relationships.filter((each) => !each.validTo && (each.sourceId === id || each.targetId === id));
  return drawn.length < connections;
}

export function EntityDetails({ id, explorer, commands }: DetailsProps): JSX.Element {
  const { api, ended, view, tab } = explorer;
  const [pages, setPages] = useState(1);
  const { data: entity, failure } = useDetails(explorer, () => api.entity(id, ended, pages), [ended, pages]);
  const summary = entity ?? view.data?.entities.find((each) => each.id === id);
  const buttons = (
    <>
      {summary && hasUndrawnConnections(summary, view.data) && (
        <CommandButton command="expand" icon="sitemap" commands={commands} />
      )}
      {tab.canWrite && (
        <>
          <CommandButton command="edit" icon="pencil" commands={commands} />
          <CommandButton command="merge" icon="code-fork" commands={commands} />
          <CommandButton command="remove" icon="trash-o" commands={commands} />
        </>
      )}
    </>
  );
  return (
    <SidePane
      role="details"
      title={summary?.name ?? t('loading')}
      badge={summary && <Dot colour={explorer.colours.of(summary.type)} />}
      buttons={buttons}
      onClose={() => explorer.select(null)}
    >
      <div class="am-scroll">
        {failure && <p class="amg-error">{failure.message}</p>}
        {entity && (
          <>
            <dl>
              <Field name={t('field.type')}>{spaced(entity.type)}</Field>
              {entity.aliases.length > 0 && <Field name={t('field.aliases')}>{entity.aliases.join(', ')}</Field>}
              {entity.more && <Field name={t('field.connections')}>{entity.connections.toLocaleString()}</Field>}
              <PropertyFields properties={entity.properties} />
            </dl>
            <Connections explorer={explorer} direction="outgoing" connections={entity.outgoing} />
            <Connections explorer={explorer} direction="incoming" connections={entity.incoming} />
            {entity.more && <Button label={t('details.more')} onClick={() => setPages(pages + 1)} />}
            <Sources sources={entity.sources} tab={tab} />
          </>
        )}
      </div>
    </SidePane>
  );
}
