import type { JSX } from 'preact';
import type { EntityDetail, GraphView } from '../../../lib/graph/view/view-types';
import { usePageCount, useRequest } from '../../ui/use-request';
import { Button, Failure, LoadState, ShowMore } from '../../ui/widgets';
import { dayIn } from '../dates';
import { spaced, t } from '../text';
import { Dot } from '../widgets/entity-label';
import { NoteRows } from '../widgets/note-rows';
import { SidePane } from '../widgets/side-pane';
import { Connections } from './connections';
import { EditButtons, Entry, Properties } from './parts';
import { Sources } from './sources';
import { type DetailsProps, useDetails } from './use-details';

/** How many of its relationships the picture leaves out. */
function undrawn({ id, total }: EntityDetail, view?: GraphView): number {
  if (!view || view.relationships.length === view.totals.relationships) return 0;
  return total - view.relationships.filter(({ sourceId, targetId }) => sourceId === id || targetId === id).length;
}

function NotesAbout({ id, explorer }: Omit<DetailsProps, 'commands'>): JSX.Element {
  const { api, tab, revision } = explorer;
  const [pages, addPage] = usePageCount(id);
  const { data, error } = useRequest(() => api.notes({ entity: id }, pages), tab.visible, [pages, revision]);
  if (!data?.total) return <Failure error={error} />;
  return (
    <>
      <h4>{t('notes.title')}</h4>
      <NoteRows explorer={explorer} list={data} onMore={addPage} />
    </>
  );
}

export function EntityDetails({ id, explorer, commands }: DetailsProps): JSX.Element {
  const { api, moment, view } = explorer;
  const [pages, addPage] = usePageCount(moment);
  const details = useDetails(explorer, () => api.entity(id, moment, pages), [moment, pages]);
  const entity = details.data;
  const summary = entity ?? view.data?.entities.find((each) => each.id === id);
  const left = entity ? undrawn(entity, view.data) : 0;
  return (
    <SidePane
      role="details"
      title={summary?.name ?? t('entity')}
      badge={summary && <Dot colour={explorer.colours.of(summary.type)} />}
      buttons={<EditButtons explorer={explorer} commands={commands} />}
      onClose={commands.close}
    >
      <div class="am-scroll">
        <LoadState of={details} />
        {entity && (
          <>
            <dl>
              <Entry name={t('field.type')}>{spaced(entity.type)}</Entry>
              {entity.aliases.length > 0 && <Entry name={t('field.aliases')}>{entity.aliases.join(', ')}</Entry>}
              {entity.more && <Entry name={t('field.connections')}>{entity.total.toLocaleString()}</Entry>}
              <Properties properties={entity.properties} earlier={entity.earlier} />
            </dl>
            {dayIn(moment) && <p class="am-hint">{t('time.valuesToday')}</p>}
            {left > 0 && (
              <p>
                <Button icon="sitemap" onClick={commands.expand}>
                  {t('details.moreNeighbours', { n: left.toLocaleString() })}
                </Button>
              </p>
            )}
            <Connections explorer={explorer} direction="outgoing" connections={entity.outgoing} />
            <Connections explorer={explorer} direction="incoming" connections={entity.incoming} />
            {entity.more && <ShowMore of={{ showMore: addPage }} label={t('details.more')} />}
            <NotesAbout id={id} explorer={explorer} />
            <Sources explorer={explorer} subject={{ kind: 'entity', id }} latest={entity} />
          </>
        )}
      </div>
    </SidePane>
  );
}
