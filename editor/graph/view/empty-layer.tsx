import type { JSX } from 'preact';
import { counted } from '../../ui/messages';
import { useRequest } from '../../ui/use-request';
import { Button, Empty } from '../../ui/widgets';
import { dayIn } from '../dates';
import { t } from '../text';
import type { Commands } from './commands';
import type { Explorer } from './use-explorer';

/** Stands in for a picture with no entities, and says why. */
export function EmptyLayer({ explorer, commands }: { explorer: Explorer; commands: Commands }): JSX.Element {
  const { tab, api, pane, revision, moment } = explorer;
  const { graphEnabled } = tab.agent;
  const notes = useRequest(() => api.notes({}), tab.visible, [revision]).data?.total;
  if (dayIn(moment)) return <Empty icon="calendar" title={t('empty.onDay')} text={t('empty.onDayHelp')} />;
  if (notes) {
    return (
      <Empty icon="sticky-note-o" title={t('empty.notesOnly')}>
        {!explorer.noteList && (
          <Button onClick={commands.notes}>{t('empty.showNotes', { notes: counted('notes', notes) })}</Button>
        )}
      </Empty>
    );
  }
  return (
    <Empty icon="sitemap" title={t('empty.title')} text={t(graphEnabled ? 'empty.learning' : 'empty.off')}>
      {tab.canWrite && !pane && (
        <div class="amg-row">
          {graphEnabled && <Button onClick={() => tab.openTab('chat')}>{t('empty.chat')}</Button>}
          <Button onClick={commands.addEntity}>{t('empty.add')}</Button>
        </div>
      )}
    </Empty>
  );
}
