import { t } from '../text';
import type { Explorer } from './use-explorer';

type ImportCounts = Record<'facts' | 'events' | 'entities' | 'relationships', number>;

export async function exportMemory({ tab, notify }: Explorer): Promise<void> {
  const name = tab.agent.name.replace(/[^\p{L}\p{N}]+/gu, '-').replace(/^-|-$/g, '') || 'agent';
  notify({ kind: 'busy', text: t('export.busy') });
  await tab.api.download('export', { all: true }, `${name}-memory.json`);
  notify({ kind: 'done', text: t('export.done') });
}

export async function importMemory({ tab, notify, refresh, canvas }: Explorer, file: File): Promise<void> {
  const text = t('import.question', { file: file.name, agent: tab.agent.name });
  const agreed = await tab.confirm({ title: t('import.title'), text, action: t('import.action') });
  canvas.current?.focus();
  if (!agreed) return;
  const report = (share: number): void =>
    notify({
      kind: 'busy',
      text: t(share < 1 ? 'import.sending' : 'import.busy', { percent: Math.round(share * 100) }),
    });
  report(0);
  const counts = await tab.api.upload<ImportCounts>('import', file, report).finally(refresh);
  notify({ kind: 'done', text: t('import.done', counts) });
}
