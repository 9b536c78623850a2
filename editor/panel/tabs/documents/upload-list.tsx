import type { JSX } from 'preact';
import { t } from '../../../ui/messages';
import { IconButton, Notice } from '../../../ui/widgets';
import type { Uploads } from './use-uploads';

export function UploadList({ uploads }: { uploads: Uploads }): JSX.Element {
  return (
    <div class="am-uploads">
      {uploads.all.map(({ ticket, name, state, text, share }) => (
        <Notice key={ticket} kind={state === 'error' || state === 'warning' ? state : 'info'}>
          <div class="am-upload">
            <strong class="am-clip">{name}</strong>
            <span>{text}</span>
            {state === 'working' && <progress key={share === undefined} aria-label={name} value={share} />}
          </div>
          {state !== 'working' && (
            <IconButton
              quiet
              icon="times"
              label={t('documents.dismiss', { name })}
              onClick={() => uploads.dismiss(ticket)}
            />
          )}
        </Notice>
      ))}
    </div>
  );
}
