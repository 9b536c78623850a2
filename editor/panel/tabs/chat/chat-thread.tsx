import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import { t } from '../../common/messages';
import { Empty, Failure, IconButton } from '../../common/widgets';
import { Conversation, useTurns } from '../../conversation/conversation';
import { Bubble } from '../../conversation/turn';
import type { SessionLink, TabProps } from '../../tab-props';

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
  draft: string;
  onDraft(change: (draft: string) => string): void;
}

/** The stored conversation of one caller, the message on its way, and the box to type the next. */
export function ChatThread({ tab, caller, draft, onDraft }: Props): JSX.Element {
  const turns = useTurns(tab, caller);
  const [sent, setSent] = useState<Sent>();
  const isBusy = sent !== undefined && !sent.runId && !sent.error;
  const stored = sent && turns.data?.find(({ runId }) => runId === sent.runId || !sent.earlier.includes(runId));

  async function send(event: Event): Promise<void> {
    event.preventDefault();
    if (isBusy || draft.trim() === '') return;
    const message = { text: draft, earlier: turns.data?.map((turn) => turn.runId) ?? [] };
    setSent(message);
    onDraft(() => '');
    try {
      const { agent } = await tab.api.send<{ agent: { runId: string } }>('POST', 'chat', { ...caller, message: draft });
      setSent({ ...message, runId: agent.runId });
    } catch (error) {
      setSent({ ...message, error: error as Error });
      onDraft((typed) => typed || message.text);
    }
    turns.reload();
  }
  // Once stored, the turn speaks for itself, and forgetting its session must take it off the screen.
  if (stored && sent.runId) setSent(undefined);

  const showsError = stored?.events.some(({ method }) => method === 'agent.error');
  const empty = <Empty icon="comments-o" title={t('chat.none')} text={t('chat.noneHelp')} />;
  return (
    <>
      <Conversation tab={tab} turns={turns} empty={empty}>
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
      <form class="am-composer" onSubmit={send}>
        <textarea
          rows={Math.min(draft.split('\n').length, 5)}
          aria-label={t('chat.message')}
          placeholder={t('chat.message')}
          value={draft}
          onInput={({ currentTarget: { value } }) => onDraft(() => value)}
          onKeyDown={(event) => event.key === 'Enter' && !event.shiftKey && !event.isComposing && send(event)}
        />
        <IconButton type="submit" icon="paper-plane" label={t('chat.send')} disabled={isBusy || draft.trim() === ''} />
      </form>
    </>
  );
}
