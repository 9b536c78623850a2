import { useLayoutEffect, useState } from 'preact/hooks';
import { useEditorEvent } from '../../ui/editor-events';

/** Moving an element resets its focus and scroll positions. */
function moveInto(parent: Element, root: HTMLElement): void {
  const focused = root.querySelector<HTMLElement>(':focus');
  const scrolled = [...root.querySelectorAll('.am-scroll')].map((area) => ({ area, top: area.scrollTop }));
  parent.append(root);
  for (const { area, top } of scrolled) area.scrollTop = top;
  focused?.focus();
}

/** Lays the panel over the workspace. The header stays free, so that Deploy can be reached. */
function coverWorkspace(root: HTMLElement, close: () => void): () => void {
  // In a confirmation or a text box, Escape means something else.
  function closeOnEscape({ key, target }: KeyboardEvent): void {
    if (key === 'Escape' && !(target as Element).closest('dialog, input, textarea')) close();
  }
  const home = root.parentElement!;
  const workspace = document.getElementById('red-ui-main-container')!;
  const covered = [...workspace.children] as HTMLElement[];
  const cover = workspace.appendChild(Object.assign(document.createElement('div'), { className: 'am-cover' }));
  moveInto(cover, root);
  root.classList.add('am-large');
  for (const element of covered) element.inert = true;
  root.addEventListener('keydown', closeOnEscape);
  return () => {
    root.removeEventListener('keydown', closeOnEscape);
    for (const element of covered) element.inert = false;
    root.classList.remove('am-large');
    moveInto(home, root);
    cover.remove();
  };
}

/** The large view is the same element in another place, so every tab keeps its state. */
export function useLargeView(root: HTMLElement): [boolean, (large: boolean) => void] {
  const [large, setLarge] = useState(false);
  useLayoutEffect(() => (large ? coverWorkspace(root, () => setLarge(false)) : undefined), [large]);
  // A dialog would open underneath.
  useEditorEvent('editor:open', () => setLarge(false));
  return [large, setLarge];
}
