import type { JSX } from 'preact';
import type { Citation } from '../../../lib/memory/documents/document-views';
import { dotted } from '../../ui/format';
import { t } from '../../ui/messages';
import { Icon } from '../../ui/widgets';
import { placeLabel } from '../tabs/documents/labels';

/** The passages of documents that the model was given. */
export function Sources({ sources }: { sources: Citation[] }): JSX.Element {
  const labelled = sources.map(({ name, heading, page, url }) => {
    return [dotted(name, placeLabel({ heading, page })), url] as const;
  });
  return (
    <ul class="am-sources am-hint" aria-label={t('turn.sources')}>
      {[...new Map(labelled)].map(([label, url]) => (
        <li key={label}>
          <Icon name="file-text-o" />{' '}
          {url && /^https?:\/\//i.test(url) ? (
            <a class="am-link" href={url} target="_blank" rel="noreferrer">
              {label}
            </a>
          ) : (
            label
          )}
        </li>
      ))}
    </ul>
  );
}
