import type { RefObject } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';

const NEAR_END_PX = 24;

/**
 * Keeps a list at its end as `contents` change, unless the reader has scrolled away, and keeps their place when earlier
 * items arrive above. `jump` goes to the end in any case. Returns the props of the scrolling element.
 */
export function useFollowEnd(
  firstKey: string | undefined,
  contents: unknown[],
  jump: boolean,
): { ref: RefObject<HTMLDivElement>; onScroll(): void; onClick(): void } {
  const ref = useRef<HTMLDivElement>(null);
  const place = useRef({ fromEnd: 0, firstKey }).current;
  function measure(): void {
    const area = ref.current;
    if (area?.offsetParent) place.fromEnd = area.scrollHeight - area.scrollTop - area.clientHeight;
  }
  useLayoutEffect(() => {
    if (jump) place.fromEnd = 0;
  }, [jump]);
  useLayoutEffect(() => {
    const area = ref.current;
    if (area && place.fromEnd < NEAR_END_PX) area.scrollTop = area.scrollHeight;
    else if (area && area.scrollTop === 0 && firstKey !== place.firstKey) {
      // Anywhere but at the very top, the browser keeps the place by itself.
      area.scrollTop = area.scrollHeight - area.clientHeight - place.fromEnd;
    }
    place.firstKey = firstKey;
    measure();
  }, contents);
  // Unfolding a trace makes the list longer without a scroll.
  return { ref, onScroll: measure, onClick: () => requestAnimationFrame(measure) };
}
