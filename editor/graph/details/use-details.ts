import { useLayoutEffect } from 'preact/hooks';
import { type Remote, useRemote } from '../data/use-remote';
import type { Commands } from '../view/commands';
import type { Explorer } from '../view/use-explorer';

export interface DetailsProps {
  id: string;
  explorer: Explorer;
  commands: Commands;
}

/** Keeps the selection's details current, and drops the selection when it no longer exists. */
export function useDetails<T>(explorer: Explorer, load: () => Promise<T>, inputs: unknown[] = []): Remote<T> {
  const details = useRemote(load, [explorer.revision, ...inputs], explorer.tab.visible);
  const gone = details.failure?.code === 'not-found';
  useLayoutEffect(() => {
    if (gone) explorer.select(null);
  }, [gone]);
  return gone ? { ...details, failure: undefined } : details;
}
