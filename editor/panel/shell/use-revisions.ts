import { useEffect, useReducer, useRef } from 'preact/hooks';
import { useComms } from '../../ui/editor-events';
import type { TabProps } from '../tab-props';

type Revisions = TabProps['revisions'];

/** A busy agent changes its memory many times a second. */
const SHORTEST_GAP_MS = 250;

/** Counts the changes to one agent's memory. Nothing is rendered for them while the panel is off screen. */
export function useRevisions(agentId: string | undefined, onScreen: boolean): Revisions {
  const counts = useRef<Revisions>({ graph: 0, conversation: 0 });
  const timer = useRef<number>();
  const [, rerender] = useReducer<number, void>((count) => count + 1, 0);
  useComms<{ agentId: string; topic: keyof Revisions }>('agent-memory/changed', (change) => {
    if (change.agentId !== agentId) return;
    counts.current = { ...counts.current, [change.topic]: counts.current[change.topic] + 1 };
    if (!onScreen) return;
    timer.current ??= window.setTimeout(() => {
      timer.current = undefined;
      rerender();
    }, SHORTEST_GAP_MS);
  });
  useEffect(() => () => clearTimeout(timer.current), []);
  return counts.current;
}
