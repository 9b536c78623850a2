import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import type { MemberView } from '../../../lib/memory/browse/browse-types';
import { exactly, memberLabel } from '../../ui/format';
import { t } from '../../ui/messages';
import { Modal } from '../../ui/modal';
import { typedForms } from '../../ui/typed-forms';
import { usePages } from '../common/use-pages';
import { Failure, Field, ShowMore } from '../../ui/widgets';
import type { TabProps } from '../tab-props';
import { type ForgetChoice, forgetChoices, type ForgetTarget, targetLabel } from './forget-choices';

interface Props {
  tab: TabProps;
  target: ForgetTarget;
  /** With no subject, it was cancelled. */
  onAnswer(subject?: ForgetChoice['subject']): void;
}

export function ForgetDialog({ tab, target, onAnswer }: Props): JSX.Element {
  const all = forgetChoices(target);
  const isShared = all.some(({ ofMember }) => ofMember);
  const members = usePages<MemberView>({ ...tab, visible: isShared }, 'members', { sessionId: target.sessionId });
  const [chosenName, setChosenName] = useState(all[0].name);
  const [pickedId, setPickedId] = useState<string>();
  const memberId = pickedId ?? members.data?.[0]?.userId;
  const choices = all.filter(({ ofMember }) => !ofMember || memberId !== undefined);
  const chosen = all.find(({ name }) => name === chosenName) ?? all[0];
  const subject = chosen.ofMember ? { ...chosen.subject, userId: memberId ?? '' } : chosen.subject;
  return (
    <Modal
      title={t(`forget.title.${all[0].name}`, { name: targetLabel(target) })}
      action={t('forget.action')}
      onAnswer={(agreed) => onAnswer(agreed ? subject : undefined)}
    >
      {choices.length > 1 && (
        <div class="am-choices" role="radiogroup" aria-label={t('forget.what')}>
          {choices.map(({ name }) => (
            <label key={name} class="am-check">
              <input type="radio" name="am-forget" checked={name === chosenName} onChange={() => setChosenName(name)} />
              {t(`forget.choice.${name}`, { user: exactly(target.userId ?? '') })}
            </label>
          ))}
          {chosen.ofMember && (
            <Field label={t('forget.member')}>
              <select value={memberId} onChange={(event) => setPickedId(event.currentTarget.value)}>
                {members.data?.map((member) => (
                  <option key={member.userId} value={member.userId}>
                    {memberLabel(member)}
                  </option>
                ))}
              </select>
            </Field>
          )}
          {chosen.ofMember && <ShowMore of={members} label={t('forget.moreMembers')} />}
        </div>
      )}
      <Failure error={members.error} />
      <p>{`${t(`forget.text.${chosen.name}`)} ${t('forget.final')}`}</p>
      {typedForms(document.body).length > 0 && <p>{t('forget.unsaved')}</p>}
    </Modal>
  );
}
