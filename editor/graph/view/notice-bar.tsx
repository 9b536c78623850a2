import type { JSX } from 'preact';
import { useEffect } from 'preact/hooks';
import { t } from '../text';
import { Button, IconButton } from '../widgets/buttons';
import type { Explorer } from './use-explorer';

const SHOWN_MS = 6000;

/** Lies over the footer. Good news goes away by itself; a failure stays until it is dismissed. */
export function NoticeBar({ explorer, onUndo }: { explorer: Explorer; onUndo?: () => void }): JSX.Element {
  const { notice, notify } = explorer;
  useEffect(() => {
    if (notice?.kind !== 'done' && notice?.kind !== 'undoable') return undefined;
    const timer = setTimeout(() => notify(null), SHOWN_MS);
    return () => clearTimeout(timer);
  }, [notice]);
  return (
    <div role="status">
      {notice && (
        <div class={`amg-notice amg-notice-${notice.kind}`}>
          <span>{notice.text}</span>
          {notice.kind === 'undoable' && onUndo && <Button label={t('command.undo')} onClick={onUndo} />}
          <IconButton icon="times" label={t('dismiss')} onClick={() => notify(null)} />
        </div>
      )}
    </div>
  );
}
