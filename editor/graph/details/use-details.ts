import { useLayoutEffect } from 'preact/hooks';
import { type Loaded, useRequest } from '../../ui/use-request';
import { t } from '../text';
import type { Commands } from '../view/commands';
import type { Explorer } from '../view/use-explorer';

export interface DetailsProps {
  id: string;
  explorer: Explorer;
  commands: Commands;
}

/** Keeps the selection's details current, and drops the selection when it no longer exists. */
export function useDetails<T>(explorer: Explorer, load: () => Promise<T>, inputs: unknown[] = []): Loaded<T> {
  const details = useRequest(load, explorer.tab.visible, [explorer.revision, ...inputs]);
  const isGone = details.error?.code === 'not-found';
  useLayoutEffect(() => {
    if (!isGone) return;
    explorer.select(null);
    if (!details.data && !explorer.notice) explorer.notify({ kind: 'error', text: t('details.gone') });
  }, [isGone]);
  return isGone ? { reload: details.reload } : details;
}
