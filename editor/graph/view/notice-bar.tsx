import type { JSX } from 'preact';
import { useEffect } from 'preact/hooks';
import { t } from '../../ui/messages';
import { Button, IconButton } from '../../ui/widgets';
import type { Commands } from './commands';
import type { Explorer } from './use-explorer';

const SHOWN_MS = 6000;

/** Lies over the footer. Good news goes away by itself; a failure stays until it is dismissed. */
export function NoticeBar({ explorer, commands }: { explorer: Explorer; commands: Commands }): JSX.Element {
  const { notice, notify } = explorer;
  useEffect(() => {
    if (notice?.kind !== 'done') return undefined;
    const timer = setTimeout(() => notify(null), SHOWN_MS);
    return () => clearTimeout(timer);
  }, [notice]);
  return (
    <div class="amg-status" role="status">
      {notice && (
        <div class={`amg-notice amg-notice-${notice.kind}`}>
          <span>{notice.text}</span>
          {notice.offer && <Button onClick={commands[notice.offer]}>{t(`graph.command.${notice.offer}`)}</Button>}
          <IconButton quiet icon="times" label={t('common.dismiss')} onClick={() => notify(null)} />
        </div>
      )}
    </div>
  );
}
