import type { JSX } from 'preact';
import { useId, useLayoutEffect, useRef, useState } from 'preact/hooks';
import type { EntitySummary } from '../../../lib/graph/view/view-types';
import { useRemote } from '../data/use-remote';
import { ARROWS } from '../shortcuts';
import { spaced, t } from '../text';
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
  const found = useRemote(() => explorer.api.search(text.trim()), [text.trim(), explorer.revision], open);
  const options = found.failure ? [] : (found.data?.filter((entity) => entity.id !== except) ?? []);
  const active = options[Math.min(position, options.length - 1)];

  function pick(entity: EntitySummary): void {
    setOpen(false);
    setText('');
    setPosition(0);
    onPick(entity);
  }

  useLayoutEffect(() => {
    if (!entered || !found.current) return;
    setEntered(false);
    if (active) pick(active);
  }, [entered, found.current]);
  useLayoutEffect(() => {
    list.current?.querySelector('[aria-selected=true]')?.scrollIntoView({ block: 'nearest' });
  }, [active?.id, open]);

  function onKeyDown(event: KeyboardEvent): void {
    const step = ARROWS[event.key]?.y;
    if (event.isComposing || !(step || (open && (event.key === 'Enter' || event.key === 'Escape')))) return;
    event.preventDefault();
    event.stopPropagation();
    if (step && open) setPosition((position + step + options.length) % (options.length || 1));
    setOpen(event.key !== 'Escape');
    setEntered(event.key === 'Enter');
  }

  function onInput({ currentTarget }: JSX.TargetedEvent<HTMLInputElement>): void {
    setText(currentTarget.value);
    setPosition(0);
    setOpen(true);
    onClear?.();
  }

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
        aria-activedescendant={open && active ? `${id}-${active.id}` : undefined}
        placeholder={placeholder ?? t('picker.placeholder')}
        value={value?.name ?? text}
        onInput={onInput}
        onKeyDown={onKeyDown}
        onFocus={({ currentTarget }) => currentTarget.select()}
        onClick={() => setOpen(true)}
        onBlur={() => setOpen(false)}
      />
      {open && (found.data || found.failure) && (
        <div
          class="amg-popup"
          id={id}
          ref={list}
          role="listbox"
          tabIndex={-1}
          onMouseDown={(event) => event.preventDefault()}
        >
          {options.map((entity) => (
            <div
              key={entity.id}
              id={`${id}-${entity.id}`}
              role="option"
              aria-selected={entity === active}
              onClick={() => pick(entity)}
            >
              <Dot colour={explorer.colours.of(entity.type)} />
              <span class="amg-clip amg-grow">{entity.name}</span>
              <span class="amg-clip amg-quiet">{spaced(entity.type)}</span>
            </div>
          ))}
          {options.length === 0 && <p class="amg-quiet">{found.failure?.message ?? t('picker.none')}</p>}
        </div>
      )}
    </div>
  );
}
