import type { RefObject } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';

/**
 * When the focused control goes away, the focus falls to the editor, and keys would edit the flows. This hands it to
 * the `heir` in the area, or else to the area.
 */
export function useKeepFocus(heir: string): RefObject<HTMLDivElement> {
  const area = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    const element = area.current!;
    let focused: Element | null = null;
    element.addEventListener('focusin', () => (focused = document.activeElement));
    const removals = new MutationObserver(() => {
      if (!focused || focused.isConnected) return;
      focused = null;
      if (document.activeElement !== document.body) return;
      (element.querySelector<HTMLElement>(heir) ?? element).focus({ preventScroll: true });
    });
    removals.observe(element, { childList: true, subtree: true });
    return () => removals.disconnect();
  }, []);
  return area;
}
