import type { JSX } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import type { FactOwnerView } from '../../../../lib/memory/browse/browse-types';
import { Browser, Row } from '../../common/browser';
import { counted, t } from '../../../ui/messages';
import { mayLeave } from '../../../ui/typed-forms';
import { usePages } from '../../common/use-pages';
import { Empty, LoadState, SearchBox, ShowMore } from '../../../ui/widgets';
import type { LinkedTabProps } from '../../tab-props';
import { type FactOwner, ownerKey, ownerLabel, ownerOf } from './fact-owner';
import { OwnerDetail } from './owner-detail';

/** Few, so that the users below them stay in sight. */
const GROUPS_IN_PAGE = 10;

export function FactsTab({ tab, link }: LinkedTabProps): JSX.Element {
  const { scope } = tab.agent;
  const [search, setSearch] = useState('');
  const [chosen, setChosen] = useState(link && ownerOf(scope, link));
  const owners = usePages<FactOwnerView>(tab, 'fact-owners', { search });
  const groupsTab = { ...tab, visible: tab.visible && scope === 'user' };
  const groups = usePages<FactOwnerView>(groupsTab, 'groups', { search, limit: GROUPS_IN_PAGE });
  const named = (id: string): FactOwner => (scope === 'user' ? { userId: id } : { sessionId: id });
  const first = owners.data?.[0] && named(owners.data[0].id);

  async function choose(owner: FactOwner | undefined): Promise<void> {
    if (ownerKey(owner) === ownerKey(chosen)) return;
    if (await mayLeave(tab, document.getElementById('am-page-facts'))) setChosen(owner);
    if (!owner) owners.reload();
  }
  useEffect(() => void (link && choose(ownerOf(scope, link))), [link]);
  useEffect(() => void (tab.large && setChosen((current) => current ?? first)), [tab.large, Boolean(first)]);

  const row = (owner: FactOwner, aside: string): JSX.Element => (
    <Row
      key={ownerKey(owner)}
      title={ownerLabel(owner)}
      aside={aside}
      chosen={ownerKey(owner) === ownerKey(chosen)}
      onOpen={() => void choose(owner)}
    />
  );
  const hasGroups = Boolean(groups.data?.length);
  const isNew = tab.canWrite && search.trim() !== '' && owners.data?.every(({ id }) => id !== search);
  const list = (
    <>
      <div class="am-toolbar">
        <SearchBox label={t(`facts.${scope}.search`)} value={search} onSearch={setSearch} />
      </div>
      <div class="am-scroll am-column">
        <LoadState of={owners.error || !groups.error ? owners : groups} />
        {hasGroups && <h3 class="am-list-title">{t('facts.groups')}</h3>}
        {groups.data?.map(({ id, facts }) => row({ sessionId: id }, counted('facts', facts)))}
        <ShowMore of={groups} label={t('facts.moreGroups')} />
        {hasGroups && <h3 class="am-list-title">{t('facts.users')}</h3>}
        {owners.data?.map(({ id, facts }) => row(named(id), counted('facts', facts)))}
        <ShowMore of={owners} />
        {isNew && row(named(search), t(`facts.${scope}.new`))}
        {owners.data?.length === 0 && !isNew && !hasGroups && (
          <Empty
            icon="list-ul"
            title={t(search ? 'common.noMatch' : 'facts.none')}
            text={search ? undefined : t(`facts.${scope}.noOwners`)}
          />
        )}
      </div>
    </>
  );
  const detail = chosen && (
    <OwnerDetail key={ownerKey(chosen)} tab={tab} owner={chosen} onClose={() => void choose(undefined)} />
  );
  return <Browser list={list} detail={detail} prompt={t(`facts.${scope}.choose`)} />;
}
