import type { JSX } from 'preact';
import { t } from '../../../ui/messages';
import type { RunningAgent } from '../../tab-props';
import type { UploadTerms } from './use-uploads';

/** Who the next files are for. */
export interface Recipients {
  kind: 'everyone' | 'userId' | 'groupId';
  id: string;
  learn: boolean;
}

export const EVERYONE: Recipients = { kind: 'everyone', id: '', learn: false };

/** Undefined while a user or group is chosen but not named: a private file must not go to everyone. */
export function termsOf({ kind, id, learn }: Recipients): UploadTerms | undefined {
  if (kind === 'everyone') return { learn: String(learn) };
  return id.trim() ? { learn: String(learn), [kind]: id.trim() } : undefined;
}

interface Props {
  agent: RunningAgent;
  value: Recipients;
  onChange(value: Recipients): void;
}

export function AudienceForm({ agent, value, onChange }: Props): JSX.Element {
  const { kind, id, learn } = value;
  const kinds = agent.scope === 'user' ? ['everyone', 'userId', 'groupId'] : ['everyone', 'userId'];
  return (
    <div class="am-recipients">
      <select
        aria-label={t('documents.for')}
        value={kind}
        onChange={({ currentTarget }) =>
          onChange({ ...value, kind: currentTarget.value as Recipients['kind'], id: '' })
        }
      >
        {kinds.map((name) => (
          <option key={name} value={name}>
            {t(`documents.kind.${name}`)}
          </option>
        ))}
      </select>
      {kind !== 'everyone' && (
        <input
          type="text"
          aria-label={t(`documents.id.${kind}`)}
          placeholder={t(`documents.id.${kind}`)}
          maxLength={256}
          value={id}
          onInput={({ currentTarget }) => onChange({ ...value, id: currentTarget.value })}
        />
      )}
      {agent.graphEnabled && (
        <label class="am-check" title={t('documents.learnHelp')}>
          <input type="checkbox" checked={learn} onChange={() => onChange({ ...value, learn: !learn })} />
          {t('documents.learn')}
        </label>
      )}
    </div>
  );
}
