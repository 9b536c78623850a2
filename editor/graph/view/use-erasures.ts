import type { RefObject } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';
import type { ApiFailure } from '../../panel/tab-props';
import { typedForms } from '../../ui/typed-forms';
import { noteErasure } from '../data/edit-history';
import { t } from '../text';
import type { Explorer } from './use-explorer';

/** Whether the layer, and what the open form edits, are still there. */
async function survives({ api, layer, pane }: Explorer): Promise<boolean> {
  const isAgentWide = layer.userId === null && layer.sessionId === null;
  if (!isAgentWide && (await api.search('')).total + (await api.notes({})).total === 0) return false;
  if (pane && 'entity' in pane && pane.entity) await api.entity(pane.entity.id);
  if (pane?.kind === 'relationship' && pane.relationship) await api.relationship(pane.relationship.id);
  if (pane?.kind === 'note' && pane.note) await api.note(pane.note.id);
  return true;
}

/** A flow or another editor may forget someone. Their id and text must then leave this tab too. */
export function useErasures(explorer: Explorer, root: RefObject<HTMLElement>): void {
  const { tab, view, notify, restart } = explorer;
  const seen = useRef<{ erasure?: string }>();
  if (view.data && tab.visible) noteErasure(tab.agent.agentId, view.data.erasure);
  useLayoutEffect(() => {
    if (!view.data) return;
    const [before, { erasure }] = [seen.current, view.data];
    seen.current = { erasure };
    if (!before || before.erasure === erasure) return;
    notify(null);
    const hasWork = typedForms(root.current!).length > 0;
    if (!hasWork) explorer.openPane(null);
    explorer.listNotes(explorer.noteList && { pages: 1 });
    explorer.attempt(async () => {
      if (await survives(explorer).catch(({ code }: ApiFailure) => code !== 'not-found')) return;
      restart();
      if (hasWork) notify({ kind: 'error', text: t('form.forgotten') });
    });
  }, [view.data]);
}
