import type { JSX } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import type { FactOwnerView } from '../../../../lib/memory/browse/browse-types';
import { Browser, Row, SearchBox } from '../../common/browser';
import { counted, t } from '../../common/messages';
import { ShowMore, usePages } from '../../common/use-pages';
import { Empty, LoadState } from '../../common/widgets';
import type { LinkedTabProps } from '../../tab-props';
import { ownerIdOf, ownerLabel } from './fact-owner';
import { OwnerDetail } from './owner-detail';

export function FactsTab({ tab, link }: LinkedTabProps): JSX.Element {
  const { scope } = tab.agent;
  const [search, setSearch] = useState('');
  const [chosen, setChosen] = useState(link && ownerIdOf(scope, link));
  const owners = usePages<FactOwnerView>(tab, 'fact-owners', { search });
  const first = owners.data?.[0]?.id;
  useEffect(() => link && setChosen(ownerIdOf(scope, link)), [link]);
  useEffect(() => void (tab.large && setChosen((current) => current ?? first)), [tab.large, Boolean(first)]);

  const isNew = tab.canWrite && search !== '' && owners.data?.every(({ id }) => id !== search);
  const list = (
    <>
      <div class="am-toolbar">
        <SearchBox label={t(`facts.${scope}.search`)} value={search} onSearch={setSearch} />
      </div>
      <div class="am-scroll am-column">
        <LoadState of={owners} />
        {owners.data?.map(({ id, facts }) => (
          <Row
            key={id}
            title={ownerLabel(scope, id)}
            aside={counted('facts', facts)}
            chosen={id === chosen}
            onOpen={() => setChosen(id)}
          />
        ))}
        <ShowMore of={owners} />
        {isNew && <Row title={search} aside={t(`facts.${scope}.new`)} onOpen={() => setChosen(search)} />}
        {owners.data?.length === 0 && !isNew && (
          <Empty
            icon="list-ul"
            title={t(search ? 'common.noMatch' : 'facts.none')}
            text={search ? undefined : t(`facts.${scope}.noOwners`)}
          />
        )}
      </div>
    </>
  );
  function close(): void {
    setChosen(undefined);
    owners.reload();
  }
  const detail = chosen === undefined ? undefined : <OwnerDetail key={chosen} tab={tab} id={chosen} onClose={close} />;
  return <Browser list={list} detail={detail} prompt={t(`facts.${scope}.choose`)} />;
}
