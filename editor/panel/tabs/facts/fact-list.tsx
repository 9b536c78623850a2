import type { JSX } from 'preact';
import { useRef, useState } from 'preact/hooks';
import type { FactView } from '../../../../lib/memory/browse/browse-types';
import { SearchBox } from '../../common/browser';
import { dotted, shortTime } from '../../common/format';
import { t } from '../../common/messages';
import { ShowMore, usePages } from '../../common/use-pages';
import { useTask } from '../../common/use-request';
import { Empty, Failure, IconButton, LoadState } from '../../common/widgets';
import type { TabProps } from '../../tab-props';
import { FactForm } from './fact-form';
import type { FactOwner } from './fact-owner';

const SHOWN_CHARS = 1_000;

function Fact({ fact, children }: { fact: FactView; children: JSX.Element | false }): JSX.Element {
  const { key, kind, value, updatedAt } = fact;
  const isText = typeof value === 'string';
  return (
    <li class="am-fact">
      <strong title={key}>{key}</strong>
      <p class={isText ? undefined : 'am-json'} dir="auto">
        {(isText ? value : JSON.stringify(value)).slice(0, SHOWN_CHARS)}
      </p>
      <span class="am-hint am-clip" title={dotted(kind, shortTime(updatedAt))}>
        {kind}
        <time dateTime={updatedAt}> · {shortTime(updatedAt)}</time>
      </span>
      <div class="am-fact-actions">{children}</div>
    </li>
  );
}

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
  function closeForm(): void {
    setEditing(undefined);
    facts.reload();
    requestAnimationFrame(() => opener.current?.focus());
  }
  async function remove({ key }: FactView): Promise<void> {
    const question = {
      title: t('facts.deleteTitle', { key }),
      text: t('facts.deleteText'),
      action: t('common.delete'),
    };
    if (!(await tab.confirm(question))) return;
    deleting.run(() => tab.api.send('DELETE', 'facts', { ...owner, key }).then(() => facts.reload()));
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
              <Fact key={fact.key} fact={fact}>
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
              </Fact>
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
