import type { JSX } from 'preact';
import { Icon, LoadState } from '../../ui/widgets';
import { dayOf, whenText } from '../dates';
import { spaced, t } from '../text';
import { EntityLink } from '../widgets/entity-label';
import { SidePane } from '../widgets/side-pane';
import { EditButtons, Entry, Properties, StatusMark } from './parts';
import { Sources } from './sources';
import { type DetailsProps, useDetails } from './use-details';

export function RelationshipDetails({ id, explorer, commands }: DetailsProps): JSX.Element {
  const details = useDetails(explorer, () => explorer.api.relationship(id));
  const shown = details.data;
  return (
    <SidePane
      role="details"
      title={shown ? spaced(shown.type) : t('relationship')}
      badge={<Icon name="long-arrow-right" />}
      buttons={<EditButtons explorer={explorer} commands={commands} />}
      onClose={commands.close}
    >
      <div class="am-scroll">
        <LoadState of={details} />
        {shown && (
          <>
            <dl>
              <Entry name={t('field.source')}>
                <EntityLink explorer={explorer} entity={shown.source} />
              </Entry>
              <Entry name={t('field.type')}>
                {spaced(shown.type)} <StatusMark status={shown.status} />
              </Entry>
              <Entry name={t('field.target')}>
                <EntityLink explorer={explorer} entity={shown.target} />
              </Entry>
              {shown.key && <Entry name={t('field.key')}>{shown.key}</Entry>}
              {shown.hasStart && <Entry name={t('field.from')}>{whenText(shown.validFrom)}</Entry>}
              {!shown.hasStart && shown.validFrom !== shown.validTo && (
                <Entry name={t('field.known')}>{whenText(dayOf(shown.validFrom))}</Entry>
              )}
              {shown.validTo && <Entry name={t('field.until')}>{whenText(shown.validTo)}</Entry>}
              <Properties properties={shown.properties} earlier={shown.earlier} />
            </dl>
            <Sources explorer={explorer} subject={{ kind: 'relationship', id }} latest={shown} />
          </>
        )}
      </div>
    </SidePane>
  );
}
