import type { JSX } from 'preact';
import { useRef, useState } from 'preact/hooks';
import type { LayerList } from '../../lib/graph/view/view-types';
import type { Layer } from '../../lib/memory/audience';
import type { TabProps } from '../panel/tab-props';
import { layerKey } from './data/layer-api';
import { useRemote } from './data/use-remote';
import { LayerView } from './view/layer-view';
import { Failure, Loading } from './widgets/states';

const AGENT_WIDE: Layer = { userId: null, sessionId: null };

/** Opens on the first layer that has entities, and waits for one until the user chooses a layer or starts an edit. */
export function GraphTab(tab: TabProps): JSX.Element {
  const [chosen, setChosen] = useState<Layer>();
  const [attempt, setAttempt] = useState(0);
  const kept = useRef<Layer>();
  const layers = useRemote(
    () => tab.api.get<LayerList>('graph/layers'),
    [tab.revisions.graph, attempt],
    tab.visible && !chosen && !kept.current,
  );
  if (!layers.data) {
    return (
      <div class="amg">
        {layers.failure ? <Failure failure={layers.failure} onRetry={() => setAttempt(attempt + 1)} /> : <Loading />}
      </div>
    );
  }
  kept.current ??= layers.data.layers.find(({ entities }) => entities > 0);
  const layer = chosen ?? kept.current ?? AGENT_WIDE;
  // Another layer replaces the whole view, and the focus must not fall to the flow editor.
  const takeFocus = Boolean(chosen ?? document.activeElement?.closest('.amg'));
  return <LayerView key={layerKey(layer)} tab={tab} layer={layer} takeFocus={takeFocus} onLayer={setChosen} />;
}
