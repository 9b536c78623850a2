import type { JSX } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';
import { t } from '../../ui/messages';
import { useRequest } from '../../ui/use-request';
import { LoadState } from '../../ui/widgets';
import type { GraphTabProps, GraphViewBundle } from '../tab-props';

const SCRIPT = 'resources/node-red-contrib-agent-memory/graph-view.js';

let loading: Promise<GraphViewBundle> | undefined;

function loadGraphView(): Promise<GraphViewBundle> {
  loading ??= new Promise((resolve, reject) => {
    const script = Object.assign(document.createElement('script'), { src: (RED.settings.apiRootUrl ?? '') + SCRIPT });
    function settle(): void {
      const bundle = (window as { agentMemoryGraphView?: GraphViewBundle }).agentMemoryGraphView;
      if (bundle) return resolve(bundle);
      loading = undefined;
      script.remove();
      reject(new Error(t('error.graphView')));
    }
    for (const event of ['load', 'error']) script.addEventListener(event, settle);
    document.head.append(script);
  });
  return loading;
}

function GraphView({ bundle, ...props }: GraphTabProps & { bundle: GraphViewBundle }): JSX.Element {
  const host = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => bundle.render(host.current!, props));
  useLayoutEffect(() => {
    const element = host.current!;
    return () => bundle.unmount(element);
  }, []);
  return <div class="am-graph-host" ref={host} />;
}

/** The graph's script is fetched only when a graph is first opened. */
export function GraphTab(props: GraphTabProps): JSX.Element {
  const bundle = useRequest(loadGraphView, true, []);
  return bundle.data ? <GraphView bundle={bundle.data} {...props} /> : <LoadState of={bundle} />;
}
