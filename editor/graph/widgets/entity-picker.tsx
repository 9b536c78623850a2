import type { JSX } from 'preact';
import { useId, useLayoutEffect, useRef, useState } from 'preact/hooks';
import type { EntitySummary } from '../../../lib/graph/view/view-types';
import { LIST_STEPS } from '../../ui/menu';
import { markTyped } from '../../ui/typed-forms';
import { usePageCount, useRequest } from '../../ui/use-request';
import { moreOf, spaced, t } from '../text';
import type { Explorer } from '../view/use-explorer';
import { Dot } from './entity-label';

interface Props {
  explorer: Explorer;
  label: string;
  placeholder?: string;
  value?: EntitySummary;
  /** The id of an entity that is not offered. */
  except?: string;
  onPick(entity: EntitySummary): void;
  /** Typing has replaced `value`. */
  onClear?(): void;
}

/** A combo box over every entity of the layer, on show or not. */
export function EntityPicker({ explorer, label, placeholder, value, except, onPick, onClear }: Props): JSX.Element {
  const id = useId();
  const list = useRef<HTMLDivElement>(null);
  const [text, setText] = useState('');
  const [open, setOpen] = useState(false);
  const [position, setPosition] = useState(0);
  // Enter, pressed before the matches for the last letters have come, waits for them.
  const [entered, setEntered] = useState(false);
  const query = text.trim();
  const [pages, addPage] = usePageCount(query);
  const found = useRequest(() => explorer.api.search(query, pages), open, [query, pages, explorer.revision]);
  const { entities = [], total = 0 } = (!found.error && found.data) || {};
  const options = entities.filter((entity) => entity.id !== except);
  // The row that leads to the rest comes last, and the keys reach it like any other.
  const rows = options.length + Number(entities.length < total);
  const active = Math.min(position, rows - 1);

  function choose(row: number): void {
    const entity = options[row];
    if (entity) return pick(entity);
    setPosition(row);
    addPage();
  }

  function pick(entity: EntitySummary): void {
    setOpen(false);
    setText('');
    setPosition(0);
    markTyped(list.current);
    onPick(entity);
  }

  useLayoutEffect(() => {
    if (!entered || !found.isCurrent) return;
    setEntered(false);
    if (rows > 0) choose(active);
  }, [entered, found.isCurrent]);
  useLayoutEffect(() => {
    list.current?.querySelector('[aria-selected=true]')?.scrollIntoView({ block: 'nearest' });
  }, [active, open]);

  function onKeyDown(event: KeyboardEvent): void {
    const step = LIST_STEPS[event.key];
    if (event.isComposing || !(step || (open && (event.key === 'Enter' || event.key === 'Escape')))) return;
    event.preventDefault();
    event.stopPropagation();
    if (step && open) setPosition((active + step + rows) % (rows || 1));
    setOpen(event.key !== 'Escape');
    setEntered(event.key === 'Enter');
  }

  function onInput({ currentTarget }: JSX.TargetedEvent<HTMLInputElement>): void {
    setText(currentTarget.value);
    setPosition(0);
    setOpen(true);
    onClear?.();
  }

  const optionAt = (row: number): JSX.HTMLAttributes<HTMLDivElement> => ({
    id: `${id}-${row}`,
    role: 'option',
    'aria-selected': row === active,
    onClick: () => choose(row),
  });
  return (
    <div class="amg-picker">
      <input
        type="text"
        role="combobox"
        autocomplete="off"
        spellcheck={false}
        maxLength={256}
        aria-label={label}
        aria-expanded={open}
        aria-controls={id}
        aria-activedescendant={open && rows > 0 ? `${id}-${active}` : undefined}
        placeholder={placeholder ?? t('picker.placeholder')}
        value={value?.name ?? text}
        onInput={onInput}
        onKeyDown={onKeyDown}
        onFocus={({ currentTarget }) => currentTarget.select()}
        onClick={() => setOpen(true)}
        onBlur={() => setOpen(false)}
      />
      {open && (found.data || found.error) && (
        <div
          class="am-popup"
          id={id}
          ref={list}
          role="listbox"
          tabIndex={-1}
          onMouseDown={(event) => event.preventDefault()}
        >
          {options.map((entity, row) => (
            <div key={entity.id} {...optionAt(row)}>
              <Dot colour={explorer.colours.of(entity.type)} />
              <span class="am-clip am-grow" title={entity.name}>
                <span>{entity.name}</span>
                {entity.match && <span class="am-hint am-clip amg-match">{entity.match}</span>}
              </span>
              <span class="am-clip am-hint amg-aside">{spaced(entity.type)}</span>
            </div>
          ))}
          {rows > options.length && (
            <div {...optionAt(options.length)}>
              <span class="am-link">{moreOf(entities.length, total)}</span>
            </div>
          )}
          {options.length === 0 && <p class="am-hint">{found.error?.message ?? t('picker.none')}</p>}
        </div>
      )}
    </div>
  );
}
