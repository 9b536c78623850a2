import type { JSX } from 'preact';
import { spaced, t, timeText } from '../text';
import { CommandButton } from '../widgets/buttons';
import { EntityLink } from '../widgets/entity-label';
import { SidePane } from '../widgets/side-pane';
import { Field, PropertyFields, Sources } from './parts';
import { type DetailsProps, useDetails } from './use-details';

export function RelationshipDetails({ id, explorer, commands }: DetailsProps): JSX.Element {
  const { data: relationship, failure } = useDetails(explorer, () => explorer.api.relationship(id));
  const buttons = explorer.tab.canWrite && (
    <>
      <CommandButton command="edit" icon="pencil" commands={commands} />
      <CommandButton command="remove" icon="trash-o" commands={commands} />
    </>
  );
  return (
    <SidePane
      role="details"
      title={relationship ? spaced(relationship.type) : t('loading')}
      badge={<i class="fa fa-long-arrow-right" aria-hidden="true" />}
      buttons={buttons}
      onClose={() => explorer.select(null)}
    >
      <div class="am-scroll">
        {failure && <p class="amg-error">{failure.message}</p>}
        {relationship && (
          <>
            <dl>
              <Field name={t('field.source')}>
                <EntityLink explorer={explorer} entity={relationship.source} />
              </Field>
              <Field name={t('field.type')}>{spaced(relationship.type)}</Field>
              <Field name={t('field.target')}>
                <EntityLink explorer={explorer} entity={relationship.target} />
              </Field>
              <Field name={t('field.since')}>{timeText(relationship.validFrom)}</Field>
              {relationship.validTo && <Field name={t('field.until')}>{timeText(relationship.validTo)}</Field>}
              <PropertyFields properties={relationship.properties} />
            </dl>
            <Sources sources={relationship.sources} tab={explorer.tab} />
          </>
        )}
      </div>
    </SidePane>
  );
}
