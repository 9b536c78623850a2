import type { ComponentChildren, JSX } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';
import { t } from '../../ui/messages';
import { Empty, IconButton } from '../../ui/widgets';

interface BrowserProps {
  list: ComponentChildren;
  /** Missing while nothing is chosen. */
  detail: JSX.Element | undefined;
  prompt: string;
}

/** A list and its chosen item: side by side where there is room, else one at a time. */
export function Browser({ list, detail, prompt }: BrowserProps): JSX.Element {
  const root = useRef<HTMLDivElement>(null);
  const opener = useRef<HTMLElement | null>(null);
  // The focus must not stay in the half that has just been hidden.
  useLayoutEffect(() => {
    const element = root.current!;
    const focused = document.activeElement as HTMLElement;
    if (detail && element.contains(focused)) {
      opener.current = focused;
      if (!focused.offsetParent) element.querySelector<HTMLElement>('.am-back button')?.focus();
    } else if (!detail && focused === document.body) opener.current?.focus();
  }, [detail?.key]);
  return (
    <div ref={root} class={detail ? 'am-browser am-has-detail' : 'am-browser'}>
      <div class="am-master">{list}</div>
      <div class="am-detail">{detail ?? <Empty icon="hand-o-left" title={prompt} />}</div>
    </div>
  );
}

interface DetailBarProps {
  title: string;
  onBack(): void;
  children?: ComponentChildren;
}

export function DetailBar({ title, onBack, children }: DetailBarProps): JSX.Element {
  return (
    <div class="am-toolbar">
      <span class="am-back">
        <IconButton icon="chevron-left" label={t('common.back')} onClick={onBack} />
      </span>
      <h3 class="am-clip" title={title}>
        {title}
      </h3>
      {children}
    </div>
  );
}

interface RowProps {
  title: string;
  aside?: string;
  text?: string;
  chosen?: boolean;
  onOpen(): void;
}

export function Row({ title, aside, text, chosen, onOpen }: RowProps): JSX.Element {
  return (
    <button type="button" class="am-row" aria-current={chosen} onClick={onOpen}>
      <strong class="am-clip">{title}</strong>
      <span class="am-hint">{aside}</span>
      {text && <span class="am-hint am-clip">{text}</span>}
    </button>
  );
}
