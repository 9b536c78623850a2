import type { JSX } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import { callerOf } from '../../../../lib/common/ids';
import { t } from '../../common/messages';
import { Empty, Field, IconButton } from '../../common/widgets';
import type { LinkedTabProps, RunningAgent, SessionLink } from '../../tab-props';
import { FactList } from '../facts/fact-list';
import { factOwner, ownerIdOf } from '../facts/fact-owner';
import { ChatThread } from './chat-thread';

/** Trying an agent out must not write into a real conversation by accident. */
const TRIAL_ID = 'editor';

type Ids = Record<'sessionId' | 'userId', string>;

function idsOf(agent: RunningAgent, link: SessionLink | undefined): Ids {
  if (!link)
    return { sessionId: TRIAL_ID, userId: agent.scope === 'user' || agent.graphScope === 'user' ? TRIAL_ID : '' };
  const owner = /^~user:(.*)/s.exec(link.sessionId)?.[1];
  return owner ? { sessionId: '', userId: owner } : { sessionId: link.sessionId, userId: link.userId ?? '' };
}

export function ChatTab({ tab, link }: LinkedTabProps): JSX.Element {
  const { scope } = tab.agent;
  const [ids, setIds] = useState(idsOf(tab.agent, link));
  const [draft, setDraft] = useState('');
  useEffect(() => link && setIds(idsOf(tab.agent, link)), [link]);
  if (!tab.canWrite) return <Empty icon="lock" title={t('chat.forbidden')} text={t('chat.forbiddenHelp')} />;

  const caller = callerOf(ids.sessionId || null, ids.userId || null);
  const ownerId = ownerIdOf(scope, caller);
  const idField = (name: keyof Ids, placeholder: string): JSX.Element => (
    <Field label={t(`chat.${name}`)}>
      <input
        maxLength={256}
        placeholder={placeholder}
        value={ids[name]}
        onInput={(event) => setIds({ ...ids, [name]: event.currentTarget.value })}
      />
    </Field>
  );
  const startSession = (): void =>
    setIds({ ...ids, sessionId: `${TRIAL_ID}-${Math.random().toString(36).slice(2, 7)}` });
  return (
    <div class="am-browser">
      <div class="am-chat">
        <div class="am-toolbar am-chat-ids">
          {idField('sessionId', t('chat.automatic'))}
          {idField('userId', t(scope === 'user' ? 'chat.required' : 'chat.nobody'))}
          <IconButton icon="plus" label={t('chat.newSession')} onClick={startSession} />
        </div>
        <ChatThread key={JSON.stringify(caller)} tab={tab} caller={caller} draft={draft} onDraft={setDraft} />
      </div>
      {tab.large && ownerId !== undefined && (
        <aside class="am-chat-facts">
          <FactList key={ownerId} tab={tab} owner={factOwner(scope, ownerId)} />
        </aside>
      )}
    </div>
  );
}
