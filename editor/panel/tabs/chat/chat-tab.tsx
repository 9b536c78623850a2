import type { JSX } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import { amongGroups, callerOf } from '../../../../lib/common/ids';
import { t } from '../../../ui/messages';
import { Empty } from '../../../ui/widgets';
import type { LinkedTabProps } from '../../tab-props';
import { FactList } from '../facts/fact-list';
import { ownerKey, ownerOf } from '../facts/fact-owner';
import { ChatThread } from './chat-thread';
import { EMPTY_DRAFT } from './composer';
import { SpeakerBar, speakerOf } from './speaker';

export function ChatTab({ tab, link }: LinkedTabProps): JSX.Element {
  const [speaker, setSpeaker] = useState(speakerOf(tab.agent, link));
  const [draft, setDraft] = useState(EMPTY_DRAFT);
  useEffect(() => link && setSpeaker(speakerOf(tab.agent, link)), [link]);
  if (!tab.canWrite) return <Empty icon="lock" title={t('chat.forbidden')} text={t('chat.forbiddenHelp')} />;

  const [sessionId, userId, groupId] = [speaker.sessionId, speaker.userId, speaker.groupId].map((id) =>
    id.trim() ? id : null,
  );
  const caller = amongGroups(callerOf(sessionId ?? null, userId ?? null), groupId ?? null, []);
  const groups = speaker.groups.split(',').map((id) => id.trim());
  const ids = groupId ? { groupId, userId, userName: speaker.userName } : { sessionId, userId, groups };
  const owner = ownerOf(tab.agent.scope, caller);
  return (
    <div class="am-browser">
      <div class="am-chat">
        <SpeakerBar agent={tab.agent} speaker={speaker} onChange={setSpeaker} />
        <ChatThread key={JSON.stringify(caller)} tab={tab} caller={caller} ids={ids} draft={draft} onDraft={setDraft} />
      </div>
      {tab.large && owner && (
        <aside class="am-chat-facts">
          <FactList key={ownerKey(owner)} tab={tab} owner={owner} />
        </aside>
      )}
    </div>
  );
}
