import { useReducer } from 'preact/hooks';
import { request } from '../common/api';
import { useComms, useEditorEvent } from '../../ui/editor-events';
import { type Loaded, useRequest } from '../../ui/use-request';
import type { RunningAgent } from '../tab-props';

export interface DeployedAgents {
  agents: RunningAgent[];
  misconfigured: (Pick<RunningAgent, 'nodeId' | 'canvasId' | 'tabId' | 'instanceIds'> & { message: string })[];
}

/** `starts` counts how often the flows have started or stopped, or the editor has reconnected. */
export function useDeployedAgents(active: boolean): { deployed: Loaded<DeployedAgents>; starts: number } {
  const [starts, countStart] = useReducer<number, void>((count) => count + 1, 0);
  // This message is retained, so it comes again after a lost connection.
  useComms<{ state?: string; deploy?: boolean } | undefined>('notification/runtime-state', (runtime) => {
    const isAboutToRestart = runtime?.state === 'stop' && runtime.deploy;
    if (!isAboutToRestart) countStart();
  });
  useEditorEvent('login', () => countStart());
  return { deployed: useRequest(() => request<DeployedAgents>('agents'), active, [starts]), starts };
}
