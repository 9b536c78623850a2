import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import type { Citation } from '../../../../lib/memory/documents/document-views';
import { t } from '../../../ui/messages';
import { Empty, Failure, Notice } from '../../../ui/widgets';
import { Conversation, useTurns } from '../../conversation/conversation';
import { Bubble } from '../../conversation/turn';
import type { SessionLink, TabProps } from '../../tab-props';
import { Composer, type Draft, EMPTY_DRAFT, isEmpty } from './composer';
import { sendChat } from './send-chat';

interface Sent {
  text: string;
  /** The turns that were there before, to tell this one from an earlier one with the same words. */
  earlier: string[];
  /** Known once the agent has answered. */
  runId?: string;
  error?: Error;
}

interface Props {
  tab: TabProps;
  caller: SessionLink;
  /** Who speaks, as the chat route takes it. */
  ids: object;
  draft: Draft;
  onDraft(change: (draft: Draft) => Draft): void;
}

/** The stored conversation of one caller, the message on its way, and the box to type the next. */
export function ChatThread({ tab, caller, ids, draft, onDraft }: Props): JSX.Element {
  const turns = useTurns(tab, caller);
  const [sent, setSent] = useState<Sent>();
  const [sources, setSources] = useState<Record<string, Citation[] | undefined>>({});
  const lacksUser = tab.agent.scope === 'user' && caller.userId === null;
  const isBusy = sent !== undefined && !sent.runId && !sent.error;
  const stored = sent && turns.data?.find(({ runId }) => runId === sent.runId || !sent.earlier.includes(runId));

  async function send(): Promise<void> {
    const text = [draft.text, ...draft.files.map(({ name }) => `[${name}]`)].join('\n').trim();
    const message = { text, earlier: turns.data?.map((turn) => turn.runId) ?? [] };
    setSent(message);
    onDraft(() => EMPTY_DRAFT);
    try {
      const { agent } = await sendChat(tab.api, ids, draft);
      setSources((known) => ({ ...known, [agent.runId]: agent.sources }));
      setSent({ ...message, runId: agent.runId });
    } catch (error) {
      setSent({ ...message, error: error as Error });
      onDraft((typed) => (isEmpty(typed) ? draft : typed));
    }
    turns.reload();
  }
  // Once stored, the turn speaks for itself, and forgetting its session must take it off the screen.
  if (stored && sent.runId) setSent(undefined);

  const showsError = stored?.events.some(({ method }) => method === 'agent.error');
  const empty = <Empty icon="comments-o" title={t('chat.none')} text={t('chat.noneHelp')} />;
  return (
    <>
      <Conversation tab={tab} turns={turns} sources={sources} empty={empty}>
        {sent && !sent.error && (
          <div class="am-turn">
            {!stored && <Bubble own speaker={caller.userId} text={sent.text} />}
            <span class="am-hint" role="status">
              {t('chat.waiting')}
            </span>
          </div>
        )}
      </Conversation>
      {!showsError && <Failure error={sent?.error} />}
      {lacksUser && <Notice kind="warning">{t('chat.needsUser')}</Notice>}
      <Composer draft={draft} disabled={isBusy || lacksUser} onDraft={onDraft} onSend={() => void send()} />
    </>
  );
}
