import type { RefObject } from 'preact';
import { useLayoutEffect } from 'preact/hooks';
import { ARROWS, commandOf } from '../shortcuts';
import type { Commands } from './commands';
import type { Explorer } from './use-explorer';

const PAN_STEP = 60;

function focusPicture(root: HTMLElement | null): void {
  root?.querySelector('canvas')?.focus({ preventScroll: true });
}

/** Gives the focus to the picture, where the graph's shortcuts are heard. */
export function usePictureFocus(root: RefObject<HTMLElement>, takeFocus: boolean): void {
  useLayoutEffect(() => (takeFocus ? focusPicture(root.current) : undefined), []);
  // A click on the brain gives the focus to the panel.
  useLayoutEffect(() => {
    const panel = root.current!.closest('.am-panel');
    const take = (): void => focusPicture(root.current);
    if (document.activeElement === panel) take();
    panel?.addEventListener('focus', take);
    return () => panel?.removeEventListener('focus', take);
  });
}

/** No key gets past the graph to the flow editor, but for an Escape that has nothing left to close here. */
export function handleKey(event: KeyboardEvent, explorer: Explorer, commands: Commands): void {
  const command = commandOf(event);
  if (command === 'close' && !commands.close) return;
  event.stopPropagation();
  const direction = event.target instanceof HTMLCanvasElement && ARROWS[event.key];
  const canvas = explorer.canvas.current;
  if (direction || command) event.preventDefault();
  if (!direction) return command && commands[command]?.();
  if (event.shiftKey) canvas?.camera.panBy({ x: -direction.x * PAN_STEP, y: -direction.y * PAN_STEP });
  else explorer.select(canvas?.stepTowards(direction) ?? null);
}
