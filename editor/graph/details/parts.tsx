import type { ComponentChildren, JSX } from 'preact';
import type { EarlierValues, RelationshipSummary } from '../../../lib/graph/view/view-types';
import { dayOf, whenText } from '../dates';
import { textOf } from '../forms/property-rows';
import { t } from '../text';
import { CommandButton } from '../widgets/command-button';
import type { DetailsProps } from './use-details';

export function Entry({ name, children }: { name: string; children: ComponentChildren }): JSX.Element {
  return (
    <>
      <dt>{name}</dt>
      <dd>{children}</dd>
    </>
  );
}

/** Each with the values that it had before. One that was removed has only those. */
export function Properties(props: { properties: Record<string, unknown>; earlier: EarlierValues }): JSX.Element {
  const [values, earlier] = [new Map(Object.entries(props.properties)), new Map(Object.entries(props.earlier))];
  return (
    <>
      {[...new Set([...values.keys(), ...earlier.keys()])].map((key) => (
        <Entry key={key} name={key}>
          {values.has(key) && textOf(values.get(key))}
          {earlier.get(key)?.map(({ value, time }, index) => (
            <div key={index} class="am-hint">
              {t('time.earlier', { value: textOf(value), day: whenText(dayOf(time)) })}
            </div>
          ))}
        </Entry>
      ))}
    </>
  );
}

/** Nothing for what holds now. */
export function StatusMark({ status }: Pick<RelationshipSummary, 'status'>): JSX.Element | null {
  return status === 'current' ? null : <span class={`amg-mark amg-${status}`}>{t(`time.status.${status}`)}</span>;
}

export function EditButtons({ explorer, commands }: Omit<DetailsProps, 'id'>): JSX.Element | null {
  if (!explorer.tab.canWrite) return null;
  return (
    <>
      <CommandButton quiet command="edit" icon="pencil" commands={commands} />
      {explorer.selected?.kind === 'entity' && (
        <CommandButton quiet command="merge" icon="code-fork" commands={commands} />
      )}
      <CommandButton quiet command="remove" icon="trash-o" commands={commands} />
    </>
  );
}
