import type { JSX } from 'preact';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import type { Layer } from '../../../lib/memory/audience';
import { counted } from '../../ui/messages';
import { usePageCount, useRequest } from '../../ui/use-request';
import { Icon, LoadState, SearchBox, ShowMore } from '../../ui/widgets';
import { layerKey, readLayers } from '../data/layer-api';
import { layerIcon, layerName, t } from '../text';
import type { Explorer } from '../view/use-explorer';
import { SidePane } from '../widgets/side-pane';

export function LayersPane({ explorer }: { explorer: Explorer }): JSX.Element {
  const { tab, openPane, revision } = explorer;
  const [search, setSearch] = useState('');
  const [pages, addPage] = usePageCount(search);
  const found = useRequest(() => readLayers(tab.api, search, pages), tab.visible, [search, pages, revision]);
  const area = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => area.current?.querySelector('input')?.focus(), []);

  function choose(layer: Layer): void {
    openPane(null);
    explorer.notify(null);
    explorer.go({ layer });
  }

  return (
    <SidePane role="task" title={t('layer.title')} onClose={() => openPane(null)}>
      <div class="am-scroll" ref={area}>
        <SearchBox label={t('layer.search')} value={search} onSearch={setSearch} />
        <LoadState of={found} />
        <div class="am-options">
          {found.data?.layers.map(({ entities, ...layer }, index) => (
            <button
              key={layerKey(layer)}
              type="button"
              title={layerName(layer)}
              aria-current={layerKey(layer) === layerKey(explorer.layer)}
              onClick={() => choose(layer)}
            >
              <Icon name={layerIcon(layer)} />
              <span class="am-clip am-grow">{layerName(layer)}</span>
              <span class="am-hint amg-aside">
                {entities === 0 && index > 0 ? t('layer.notesOnly') : counted('entities', entities)}
              </span>
            </button>
          ))}
        </div>
        {found.data?.more && <ShowMore of={{ showMore: addPage }} />}
        <p class="am-hint">{t(`layer.hint.${tab.agent.graphScope}`)}</p>
      </div>
    </SidePane>
  );
}
