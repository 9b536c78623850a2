import type { RefObject } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';
import { typedForms } from '../../ui/typed-forms';
import { noteErasure } from '../data/edit-history';
import type { Explorer } from './use-explorer';

/** Whether the layer, and what the open form edits, are still there. */
async function survives({ api, layer, view, pane }: Explorer): Promise<boolean> {
  const isAgentWide = layer.userId === null && layer.sessionId === null;
  if (!isAgentWide && view.data?.totals.entities === 0 && (await api.notes({})).total === 0) return false;
  if (pane && 'entity' in pane && pane.entity) await api.entity(pane.entity.id);
  if (pane?.kind === 'relationship' && pane.relationship) await api.relationship(pane.relationship.id);
  if (pane?.kind === 'note' && pane.note) await api.note(pane.note.id);
  return true;
}

/** A flow or another editor may forget someone. Their id and text must then leave this tab too. */
export function useErasures(explorer: Explorer, root: RefObject<HTMLElement>): void {
  const { tab, view, notify, restart } = explorer;
  const seen = useRef<{ erasure?: string }>();
  if (view.data) noteErasure(tab.agent.agentId, view.data.erasure);
  useLayoutEffect(() => {
    if (!view.data) return;
    const [before, { erasure }] = [seen.current, view.data];
    seen.current = { erasure };
    if (!before || before.erasure === erasure) return;
    notify(null);
    if (typedForms(root.current!).length === 0) explorer.openPane(null);
    void survives(explorer).then(
      (isThere) => isThere || restart(),
      ({ code }: { code?: string }) => code === 'not-found' && restart(),
    );
  }, [view.data]);
}
