import type { TabProps } from '../panel/tab-props';
import { t } from './messages';

const TYPED = 'data-typed';

/** Marks each form below `root` when someone types in it, whichever tab or script it belongs to. */
export function watchTyping(root: HTMLElement): void {
  root.addEventListener('input', ({ target }) => markTyped(target as Element), true);
}

/** For a change that was made with a button or a list, and so fired no input event. */
export function markTyped(control: Element | null): void {
  control?.closest('form')?.setAttribute(TYPED, '');
}

/** The forms in `area` that hold work which is not saved or sent yet. */
export function typedForms(area: Element): Element[] {
  const hasText = (form: Element): boolean =>
    form.querySelector('[data-unsaved]') !== null ||
    [...form.querySelectorAll<HTMLInputElement>('textarea, input:not([type=checkbox])')].some(({ value }) => value);
  return [...area.querySelectorAll(`form[${TYPED}]`)].filter(hasText);
}

/** Whether what is in `area` may go. It asks if that would drop work. */
export async function mayLeave(tab: TabProps, area: Element | null): Promise<boolean> {
  if (!area || typedForms(area).length === 0) return true;
  return tab.confirm({ title: t('common.discardTitle'), text: t('common.discardText'), action: t('common.discard') });
}
