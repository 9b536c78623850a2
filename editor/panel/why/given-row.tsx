import type { JSX } from 'preact';
import type { GivenItem, GivenRef, GivenSection, Origin } from '../../../lib/memory/supplied/given-types';
import { agentApi } from '../common/api';
import { dotted, shortTime } from '../../ui/format';
import { t } from '../../ui/messages';
import { useTask } from '../../ui/use-request';
import { Failure, IconButton } from '../../ui/widgets';
import type { TabProps } from '../tab-props';
import { consequenceOf, forgetGiven } from './forget-given';

function Learnt({ tab, origin: { time, turn, quote, document } }: { tab: TabProps; origin: Origin }): JSX.Element {
  if (!turn) {
    return <span class="am-hint">{dotted(document ?? t('why.stated'), shortTime(time))}</span>;
  }
  const text = dotted(quote ? t('why.said', { quote }) : t('why.inConversation'), shortTime(time));
  if (turn.agentId !== tab.agent.agentId) return <span class="am-hint">{text}</span>;
  return (
    <button type="button" class="am-origin am-hint" dir="auto" onClick={() => tab.openTab('sessions', turn)}>
      {text}
    </button>
  );
}

/** Goes to where the thing can be edited. A message is never edited. */
function correction(tab: TabProps, ref: GivenRef, owner: GivenSection['owner']): (() => void) | undefined {
  switch (ref.kind) {
    case 'turn':
      return undefined;
    case 'fact':
      return owner ? undefined : () => tab.openTab('facts', { sessionId: ref.sessionId, userId: ref.userId });
    case 'document':
      return owner ? undefined : () => tab.openTab('documents');
    default:
      return () => tab.openGraph((owner ?? tab.agent).nodeId, ref);
  }
}

interface Props {
  tab: TabProps;
  item: GivenItem;
  owner: GivenSection['owner'];
  onForgotten(): void;
}

export function GivenRow({ tab, item: { text, ref, origins }, owner, onForgotten }: Props): JSX.Element {
  const task = useTask();
  const correct = correction(tab, ref, owner);
  async function forget(): Promise<void> {
    const api = owner ? agentApi(owner.nodeId) : tab.api;
    const question = { title: t('why.forget'), text: await consequenceOf(api, ref), action: t('why.forget') };
    if (!(await tab.confirm(question))) return;
    await forgetGiven(api, ref);
    onForgotten();
  }
  return (
    <li class="am-given">
      <div>
        <p dir="auto">{text}</p>
        {origins.map((origin, index) => (
          <Learnt key={index} tab={tab} origin={origin} />
        ))}
        <Failure error={task.error} />
      </div>
      {tab.canWrite && correct && <IconButton quiet icon="pencil" label={t('why.correct')} onClick={correct} />}
      {tab.canWrite && <IconButton quiet icon="trash-o" label={t('why.forget')} onClick={() => task.run(forget)} />}
    </li>
  );
}
