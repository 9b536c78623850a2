import type { ComponentChildren, JSX } from 'preact';
import { useReducer } from 'preact/hooks';
import { awaitsDeploy } from '../../canvas/deployed-flows';
import { isLocked } from '../../canvas/flow-nodes';
import { useEditorEvent } from '../../ui/editor-events';
import { t } from '../../ui/messages';
import { Button, Notice } from '../../ui/widgets';

/** Why the node cannot be edited, if so. */
export function whyReadOnly(node: Red.Node): string | undefined {
  if (!RED.user.hasPermission('flows.write')) return t('flow.forbidden');
  return isLocked(node) ? t('flow.locked') : undefined;
}

/** No key leaves the panel, so the editor's undo is passed on by hand. A text box keeps its own. */
function undoWithKey(event: KeyboardEvent): void {
  const key = (event.ctrlKey || event.metaKey) && event.key.toLowerCase();
  if ((key !== 'z' && key !== 'y') || (event.target as Element).matches('input:not([type=checkbox])')) return;
  event.preventDefault();
  RED.actions.invoke(key === 'y' || event.shiftKey ? 'core:redo' : 'core:undo');
}

/** The frame of a tab whose controls edit `node` in the flows, not the running agent. */
export function FlowEdit({ node, children }: { node: Red.Node; children: ComponentChildren }): JSX.Element {
  const [, rerender] = useReducer<number, void>((count) => count + 1, 0);
  useEditorEvent('workspace:dirty', () => rerender());
  const readOnly = whyReadOnly(node);
  return (
    <div class="am-page" tabIndex={-1} onKeyDown={undoWithKey}>
      <div class="am-scroll">
        <div class="am-sections">{children}</div>
      </div>
      {readOnly && <Notice>{readOnly}</Notice>}
      {!readOnly && awaitsDeploy(node) && (
        <Notice kind="warning">
          <span>{t('flow.undeployed')}</span>
          <Button onClick={() => RED.actions.invoke('core:deploy-flows')}>{t('flow.deploy')}</Button>
        </Notice>
      )}
    </div>
  );
}

export function Section(props: { title: string; hint?: string; children: ComponentChildren }): JSX.Element {
  return (
    <section class="am-form" aria-label={props.title}>
      <h3>{props.title}</h3>
      {props.hint && <p class="am-hint">{props.hint}</p>}
      {props.children}
    </section>
  );
}
