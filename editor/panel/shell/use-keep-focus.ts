import type { RefObject } from 'preact';
import { useEffect, useRef } from 'preact/hooks';

/** When the focused control goes away, the focus falls to the editor, and keys would edit the flows. It stays here. */
export function useKeepFocus(enabled: boolean): RefObject<HTMLDivElement> {
  const page = useRef<HTMLDivElement>(null);
  useEffect(() => {
    if (!enabled) return;
    const element = page.current!;
    let focused: Element | null = null;
    element.addEventListener('focusin', () => (focused = document.activeElement));
    const removals = new MutationObserver(() => {
      if (!focused || focused.isConnected) return;
      focused = null;
      if (document.activeElement === document.body)
        (element.querySelector<HTMLElement>('[tabindex="-1"]') ?? element).focus();
    });
    removals.observe(element, { childList: true, subtree: true });
    return () => removals.disconnect();
  }, []);
  return page;
}
