import type { JSX } from 'preact';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import type { LayerList } from '../../../lib/graph/view/view-types';
import type { Layer } from '../../../lib/memory/audience';
import { layerKey } from '../data/layer-api';
import { useRemote } from '../data/use-remote';
import { counted, layerName, t } from '../text';
import type { Explorer } from '../view/use-explorer';
import { SidePane } from '../widgets/side-pane';

export function LayersPane({ explorer, onLayer }: { explorer: Explorer; onLayer(layer: Layer): void }): JSX.Element {
  const { tab, openPane } = explorer;
  const [search, setSearch] = useState('');
  const input = useRef<HTMLInputElement>(null);
  const { data, failure } = useRemote(
    () => tab.api.get<LayerList>('graph/layers', { search: search || undefined }),
    [search, explorer.revision],
    tab.visible,
  );
  useLayoutEffect(() => input.current?.focus(), []);

  function choose(layer: Layer): void {
    openPane(null);
    onLayer(layer);
  }

  return (
    <SidePane role="task" title={t('layer.title')} onClose={() => openPane(null)}>
      <div class="am-scroll">
        <input
          ref={input}
          type="text"
          maxLength={256}
          aria-label={t('layer.search')}
          placeholder={t('layer.search')}
          value={search}
          onInput={({ currentTarget }) => setSearch(currentTarget.value)}
        />
        {failure && <p class="amg-error">{failure.message}</p>}
        <div class="amg-choices">
          {data?.layers.map((layer) => (
            <button
              key={layerKey(layer)}
              type="button"
              aria-current={layerKey(layer) === layerKey(explorer.layer)}
              onClick={() => choose(layer)}
            >
              <span class="amg-clip amg-grow">{layerName(layer)}</span>
              <span class="amg-quiet">{counted('entities', layer.entities)}</span>
            </button>
          ))}
        </div>
        <p class="amg-quiet">{t(data?.more ? 'layer.more' : `layer.hint.${tab.agent.graphScope}`)}</p>
      </div>
    </SidePane>
  );
}
