import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import { groupOfSession, ownerOfSession } from '../../../../lib/common/ids';
import { t } from '../../../ui/messages';
import { Field, IconButton } from '../../../ui/widgets';
import type { RunningAgent, SessionLink } from '../../tab-props';

/** Trying an agent out must not write into a real conversation by accident. */
const TRIAL_ID = 'editor';

/** Whom the chat speaks as, as typed. `groups` is separated by commas. */
export type Speaker = Record<'sessionId' | 'userId' | 'userName' | 'groupId' | 'groups', string>;

export function speakerOf(agent: RunningAgent, link: SessionLink | undefined): Speaker {
  const nobody = { sessionId: '', userId: '', userName: '', groupId: '', groups: '' };
  const trialUser = agent.scope === 'user' || agent.graphScope === 'user' ? TRIAL_ID : '';
  if (!link) return { ...nobody, sessionId: TRIAL_ID, userId: trialUser };
  const [groupId, owner] = [groupOfSession(link.sessionId), ownerOfSession(link.sessionId)];
  if (groupId !== null) return { ...nobody, groupId, userId: link.userId ?? trialUser };
  return owner ? { ...nobody, userId: owner } : { ...nobody, sessionId: link.sessionId, userId: link.userId ?? '' };
}

interface Props {
  agent: RunningAgent;
  speaker: Speaker;
  onChange(speaker: Speaker): void;
}

export function SpeakerBar({ agent, speaker, onChange }: Props): JSX.Element {
  const [isUnfolded, setUnfolded] = useState(false);
  const hasGroups = agent.scope === 'user' && agent.graphScope !== 'agent';
  const isInGroup = speaker.groupId !== '';
  const showsGroups = hasGroups && (isUnfolded || isInGroup || speaker.groups !== '');
  const field = (name: keyof Speaker, placeholder: string, disabled = false): JSX.Element => (
    <Field key={name} label={t(`chat.${name}`)}>
      <input
        disabled={disabled}
        placeholder={t(`chat.${placeholder}`)}
        value={disabled ? '' : speaker[name]}
        onInput={(event) => onChange({ ...speaker, [name]: event.currentTarget.value })}
      />
    </Field>
  );
  function startSession(): void {
    onChange({ ...speaker, groupId: '', sessionId: `${TRIAL_ID}-${Math.random().toString(36).slice(2, 7)}` });
  }
  function toggleGroups(): void {
    if (showsGroups) onChange({ ...speaker, groupId: '', groups: '' });
    setUnfolded(!showsGroups);
  }
  return (
    <>
      <div class="am-toolbar am-chat-ids">
        {field('sessionId', isInGroup ? 'shared' : 'automatic', isInGroup)}
        {field('userId', agent.scope === 'user' ? 'required' : 'nobody')}
        <IconButton icon="plus" label={t('chat.newSession')} onClick={startSession} />
        {hasGroups && (
          <IconButton icon="users" label={t('chat.useGroups')} aria-pressed={showsGroups} onClick={toggleGroups} />
        )}
      </div>
      {showsGroups && (
        <div class="am-toolbar am-chat-ids" onFocusIn={() => setUnfolded(true)}>
          {field('groupId', 'private')}
          {isInGroup ? field('userName', 'nobody') : field('groups', 'groupList')}
        </div>
      )}
    </>
  );
}
