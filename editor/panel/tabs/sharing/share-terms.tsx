import type { JSX } from 'preact';
import { isOn } from '../../../canvas/flow-nodes';
import { canWrite, type Share } from '../../../sharing/shares';
import { t } from '../../../ui/messages';
import { Field } from '../../../ui/widgets';

export type Terms = Pick<Share, 'permission' | 'allowAnonymous' | 'documents'>;

interface Props {
  owner: Red.Node;
  peer: Red.Node;
  terms: Terms;
  disabled?: boolean;
  onChange(change: Partial<Terms>): void;
}

/** What a peer may do with the graph. */
export function ShareTerms({ owner, peer, terms, disabled, onChange }: Props): JSX.Element {
  const mayWrite = canWrite(owner, peer);
  return (
    <>
      <Field label={t('sharing.access')}>
        <select
          disabled={disabled}
          value={terms.permission || 'read'}
          onChange={(event) => onChange({ permission: event.currentTarget.value as Terms['permission'] })}
        >
          <option value="read">{t('sharing.read')}</option>
          <option value="write" disabled={!mayWrite}>
            {t(mayWrite ? 'sharing.write' : 'sharing.writeElsewhere')}
          </option>
        </select>
      </Field>
      <label class="am-check" title={t('sharing.anonymousHelp')}>
        <input
          type="checkbox"
          disabled={disabled}
          checked={isOn(terms.allowAnonymous)}
          onChange={(event) => onChange({ allowAnonymous: event.currentTarget.checked })}
        />
        {t('sharing.anonymous')}
      </label>
      <label class="am-check" title={t('sharing.documentsHelp')}>
        <input
          type="checkbox"
          disabled={disabled}
          checked={isOn(terms.documents)}
          onChange={(event) => onChange({ documents: event.currentTarget.checked })}
        />
        {t('sharing.documents')}
      </label>
    </>
  );
}
