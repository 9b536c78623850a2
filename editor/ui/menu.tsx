import type { JSX } from 'preact';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import { Icon, IconButton } from './widgets';

/** How far a key moves in a list. */
export const LIST_STEPS: Record<string, number | undefined> = { ArrowUp: -1, ArrowDown: 1 };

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
  const entries = (): HTMLElement[] => [...root.current!.querySelectorAll<HTMLElement>('[role^=menuitem]')];
  useLayoutEffect(() => entries()[0]?.focus(), [open]);

  function close(): void {
    root.current?.querySelector('button')?.focus();
    setOpen(false);
  }

  function onKeyDown(event: KeyboardEvent): void {
    const step = LIST_STEPS[event.key];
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
    <div class="am-menu" ref={root} onKeyDown={onKeyDown} onFocusOut={onFocusOut}>
      <IconButton
        icon="ellipsis-v"
        label={label}
        aria-haspopup="menu"
        aria-expanded={open}
        onClick={() => setOpen(!open)}
      />
      {open && (
        <div class="am-popup" role="menu">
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
              <span class="am-clip am-grow">{text}</span>
              {hint && <kbd aria-hidden="true">{hint}</kbd>}
            </button>
          ))}
        </div>
      )}
    </div>
  );
}
