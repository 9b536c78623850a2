import type { JSX } from 'preact';
import { DetailBar } from '../../common/browser';
import { t } from '../../../ui/messages';
import { Button, Empty, IconButton } from '../../../ui/widgets';
import { Conversation, useTurns } from '../../conversation/conversation';
import { useForget } from '../../forget/use-forget';
import type { SessionLink, TabProps } from '../../tab-props';
import { historyLabel } from './history-names';

interface Props {
  tab: TabProps;
  /** With a `runId`, the conversation is shown up to that turn. */
  session: SessionLink;
  onOpen(session: SessionLink | undefined): void;
}

export function SessionDetail({ tab, session, onOpen }: Props): JSX.Element {
  const turns = useTurns(tab, session);
  const { sessionId, userId, runId } = session;
  const whole = { sessionId, userId };
  const forget = useForget(tab, tab.agent.scope === 'user' ? whole : { sessionId });
  const empty = <Empty icon="history" title={t('sessions.gone')} text={t('sessions.goneHelp')} />;
  return (
    <>
      <DetailBar title={historyLabel(tab.agent.scope, session)} onBack={() => onOpen(undefined)}>
        {runId && <Button onClick={() => onOpen(whole)}>{t('sessions.latest')}</Button>}
        <IconButton icon="list-ul" label={t('sessions.facts')} onClick={() => tab.openTab('facts', whole)} />
        {tab.canWrite && (
          <IconButton icon="comments-o" label={t('sessions.chat')} onClick={() => tab.openTab('chat', whole)} />
        )}
        {forget.button}
      </DetailBar>
      {forget.outcome}
      <Conversation tab={tab} turns={turns} runId={runId} empty={empty} />
    </>
  );
}
