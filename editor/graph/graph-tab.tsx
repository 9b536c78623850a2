import type { JSX } from 'preact';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import type { LayerList } from '../../lib/graph/view/view-types';
import type { Layer } from '../../lib/memory/audience';
import type { GraphTabProps } from '../panel/tab-props';
import { mayLeave } from '../ui/typed-forms';
import { useRequest } from '../ui/use-request';
import { LoadState } from '../ui/widgets';
import { layerKey, readLayers } from './data/layer-api';
import { LayerView } from './view/layer-view';
import type { Notice, Place } from './view/use-explorer';

const AGENT_WIDE: Layer = { userId: null, sessionId: null };

/** Any layer after the agent-wide one holds something, if only notes. */
function firstInUse({ layers }: LayerList): Layer | undefined {
  return layers.find(({ entities }) => entities > 0) ?? layers[1];
}

/** Opens on the first layer in use, and waits for one until the user chooses a layer or starts an edit. */
export function GraphTab({ tab, link }: GraphTabProps): JSX.Element {
  const root = useRef<HTMLDivElement>(null);
  const [chosen, go] = useState<Place>();
  const [notice, notify] = useState<Notice | null>(null);
  const [restarts, setRestarts] = useState(0);
  const kept = useRef<Layer>();
  const isWaiting = tab.visible && !chosen && !kept.current;
  const layers = useRequest(() => readLayers(tab.api), isWaiting, [tab.revisions.graph, restarts]);
  if (layers.data && layers.isCurrent) kept.current ??= firstInUse(layers.data);

  useLayoutEffect(() => {
    if (link) void mayLeave(tab, root.current).then((may) => may && go({ layer: link.layer, subject: link }));
  }, [link]);

  function restart(): void {
    kept.current = undefined;
    go(undefined);
    setRestarts(restarts + 1);
  }

  const place = chosen ?? (layers.data && { layer: kept.current ?? AGENT_WIDE });
  // Another layer replaces the whole view, and the focus must not fall to the flow editor.
  const takeFocus = Boolean(chosen ?? document.activeElement?.closest('.amg'));
  return (
    <div class="am-page" ref={root}>
      {place ? (
        <LayerView
          key={`${layerKey(place.layer)} ${restarts}`}
          frame={{ tab, notice, notify, go, restart }}
          place={place}
          takeFocus={takeFocus}
        />
      ) : (
        <LoadState of={layers} />
      )}
    </div>
  );
}
