import type { JSX } from 'preact';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import { ARROWS } from '../shortcuts';
import { Icon } from './buttons';

export interface MenuItem {
  label: string;
  icon?: string;
  checked?: boolean;
  hint?: string;
  run?: () => void;
}

export function Menu({ label, items }: { label: string; items: MenuItem[] }): JSX.Element {
  const [open, setOpen] = useState(false);
  const root = useRef<HTMLDivElement>(null);
  const opener = useRef<HTMLButtonElement>(null);
  const entries = (): HTMLElement[] => [...root.current!.querySelectorAll<HTMLElement>('[role^=menuitem]')];
  useLayoutEffect(() => entries()[0]?.focus(), [open]);

  function close(): void {
    opener.current?.focus();
    setOpen(false);
  }

  function onKeyDown(event: KeyboardEvent): void {
    const step = ARROWS[event.key]?.y;
    if (!open || (!step && event.key !== 'Escape')) return;
    event.preventDefault();
    event.stopPropagation();
    if (!step) return close();
    const all = entries();
    all.at((all.indexOf(event.target as HTMLElement) + step) % all.length)?.focus();
  }

  function onFocusOut({ relatedTarget }: FocusEvent): void {
    if (!root.current?.contains(relatedTarget as Node | null)) setOpen(false);
  }

  return (
    <div class="amg-menu" ref={root} onKeyDown={onKeyDown} onFocusOut={onFocusOut}>
      <button
        ref={opener}
        type="button"
        class="am-button amg-icon-button"
        title={label}
        aria-label={label}
        aria-haspopup="menu"
        aria-expanded={open}
        onClick={() => setOpen(!open)}
      >
        <Icon name="ellipsis-v" />
      </button>
      {open && (
        <div class="amg-popup" role="menu">
          {items.map(({ label: text, icon, checked, hint, run }) => (
            <button
              key={text}
              type="button"
              role={checked === undefined ? 'menuitem' : 'menuitemcheckbox'}
              aria-checked={checked}
              aria-disabled={!run}
              onClick={() => {
                close();
                run?.();
              }}
            >
              <Icon name={icon ?? (checked ? 'check-square-o' : 'square-o')} />
              <span class="amg-clip amg-grow">{text}</span>
              {hint && <kbd aria-hidden="true">{hint}</kbd>}
            </button>
          ))}
        </div>
      )}
    </div>
  );
}
