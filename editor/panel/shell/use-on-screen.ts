import { useEffect, useState } from 'preact/hooks';

/** False while another sidebar tab is in front, the sidebar is closed, or the browser's tab is hidden. */
export function useOnScreen(element: HTMLElement): boolean {
  const [onScreen, setOnScreen] = useState(false);
  useEffect(() => {
    const update = (): void => setOnScreen(!document.hidden && element.offsetWidth > 0 && element.offsetHeight > 0);
    const observer = new ResizeObserver(update);
    observer.observe(element);
    document.addEventListener('visibilitychange', update);
    return () => {
      observer.disconnect();
      document.removeEventListener('visibilitychange', update);
    };
  }, [element]);
  return onScreen;
}
