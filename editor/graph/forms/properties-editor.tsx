import type { JSX } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';
import type { JsonObject } from '../../../lib/common/json';
import { markTyped } from '../../ui/typed-forms';
import { Button, IconButton } from '../../ui/widgets';
import { t } from '../text';
import { applyRows, problemOf, type PropertyRow } from './property-rows';

/** Throws if a row cannot be saved. */
export function propertiesOf(rows: PropertyRow[], opened: JsonObject = {}, latest: JsonObject = {}): JsonObject {
  const problem = problemOf(rows);
  if (problem) throw new Error(t(`problem.${problem.kind}`, { text: problem.text }));
  return applyRows(rows, opened, latest) as JsonObject;
}

interface Props {
  rows: PropertyRow[];
  onChange(rows: PropertyRow[]): void;
}

export function PropertiesEditor({ rows, onChange }: Props): JSX.Element {
  const root = useRef<HTMLDivElement>(null);
  const count = useRef(rows.length);
  useLayoutEffect(() => {
    if (rows.length > count.current) root.current?.querySelector<HTMLElement>('.amg-row:last-of-type input')?.focus();
    if (rows.length < count.current) markTyped(root.current);
    count.current = rows.length;
  }, [rows.length]);

  const input = (row: PropertyRow, index: number, part: keyof PropertyRow): JSX.Element => (
    <input
      type="text"
      aria-label={t(`form.property.${part}`)}
      placeholder={t(`form.property.${part}`)}
      value={row[part]}
      onInput={({ currentTarget }) => onChange(rows.with(index, { ...row, [part]: currentTarget.value }))}
    />
  );
  return (
    <div class="amg-properties" ref={root}>
      {rows.length > 0 && <h4>{t('field.properties')}</h4>}
      {rows.map((row, index) => (
        <div key={index} class="amg-row">
          {input(row, index, 'key')}
          {input(row, index, 'text')}
          <IconButton
            quiet
            icon="times"
            label={t('form.property.remove')}
            onClick={() => onChange(rows.toSpliced(index, 1))}
          />
        </div>
      ))}
      <Button icon="plus" onClick={() => onChange([...rows, { key: '', text: '' }])}>
        {t('form.property.add')}
      </Button>
    </div>
  );
}
