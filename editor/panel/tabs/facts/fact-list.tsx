import type { JSX } from 'preact';
import { useRef, useState } from 'preact/hooks';
import type { FactView } from '../../../../lib/memory/browse/browse-types';
import { t } from '../../../ui/messages';
import { usePages } from '../../common/use-pages';
import { useTask } from '../../../ui/use-request';
import { Empty, Failure, IconButton, LoadState, SearchBox, ShowMore } from '../../../ui/widgets';
import type { TabProps } from '../../tab-props';
import { isHiddenKey } from './fact-draft';
import { FactForm } from './fact-form';
import { FactItem } from './fact-item';
import { factAddress, type FactOwner } from './fact-owner';

export function FactList({ tab, owner }: { tab: TabProps; owner: FactOwner }): JSX.Element {
  const [search, setSearch] = useState('');
  const [hidden, setHidden] = useState(false);
  /** The form has its own copy, so a change from elsewhere leaves a half-typed edit alone. */
  const [editing, setEditing] = useState<{ fact?: FactView }>();
  const opener = useRef<HTMLElement>();
  const facts = usePages<FactView>(tab, 'facts', { ...owner, search, hidden });
  const deleting = useTask();

  function edit(event: JSX.TargetedEvent<HTMLElement>, fact?: FactView): void {
    opener.current = event.currentTarget;
    setEditing({ fact });
  }
  function closeForm(savedKey?: string): void {
    if (savedKey && isHiddenKey(savedKey)) setHidden(true);
    setEditing(undefined);
    facts.reload();
    requestAnimationFrame(() => opener.current?.focus());
  }
  async function remove({ key, member }: FactView): Promise<void> {
    const question = {
      title: t('facts.deleteTitle', { key }),
      text: t('facts.deleteText'),
      action: t('common.delete'),
    };
    if (!(await tab.confirm(question))) return;
    const address = factAddress(owner, member?.userId);
    deleting.run(() => tab.api.send('DELETE', 'facts', { ...address, key }).then(() => facts.reload()));
  }

  return (
    <>
      {editing && <FactForm tab={tab} owner={owner} fact={editing.fact} onClose={closeForm} />}
      <div class="am-page" hidden={Boolean(editing)}>
        <div class="am-toolbar">
          <SearchBox label={t('facts.search')} value={search} onSearch={setSearch} />
          <IconButton icon="eye" label={t('facts.hidden')} aria-pressed={hidden} onClick={() => setHidden(!hidden)} />
          {tab.canWrite && <IconButton icon="plus" label={t('facts.add')} onClick={(event) => edit(event)} />}
        </div>
        <Failure error={deleting.error} />
        <div class="am-scroll am-column">
          <LoadState of={facts} />
          <ul class="am-facts" aria-label={t('tab.facts')}>
            {facts.data?.map((fact) => (
              <FactItem key={JSON.stringify([fact.member?.userId, fact.key])} fact={fact}>
                {tab.canWrite && (
                  <>
                    <IconButton
                      quiet
                      icon="pencil"
                      label={t('facts.edit', { ...fact })}
                      onClick={(event) => edit(event, fact)}
                    />
                    <IconButton
                      quiet
                      icon="trash-o"
                      label={t('facts.delete', { ...fact })}
                      onClick={() => remove(fact)}
                    />
                  </>
                )}
              </FactItem>
            ))}
          </ul>
          <ShowMore of={facts} />
          {facts.data?.length === 0 && (
            <Empty
              icon="list-ul"
              title={t(search ? 'common.noMatch' : 'facts.none')}
              text={search ? undefined : t('facts.noneHelp')}
            />
          )}
        </div>
      </div>
    </>
  );
}
