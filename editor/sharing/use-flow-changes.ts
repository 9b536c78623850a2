import { useEffect, useReducer } from 'preact/hooks';
import { watchFlows } from '../canvas/watch-flows';

/** Renders the component again whenever the flows in the editor change. */
export function useFlowChanges(): void {
  const [, rerender] = useReducer<number, void>((count) => count + 1, 0);
  useEffect(() => watchFlows(rerender), []);
}
