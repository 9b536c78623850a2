import type { DialogForm } from './dialog-form';

const DONE_BUTTONS = '#node-dialog-ok, #node-config-dialog-ok';
const SHADE = '#red-ui-editor-shade';

function explain(holds: Map<string, string>): void {
  const [reason] = holds.values();
  if (reason) RED.notify($('<p>').text(reason), { type: 'warning', id: 'agent-dialog-hold' });
}

/** In Node-RED 5 a click beside the dialog is Done too, and the button is not asked first. */
function guard(form: DialogForm, done: JQuery, holds: Map<string, string>): void {
  function stopAtShade(event: MouseEvent): void {
    if (holds.size === 0 || !form.root[0]?.isConnected || !(event.target as Element).matches(SHADE)) return;
    event.stopPropagation();
    explain(holds);
  }
  function release(): void {
    document.removeEventListener('click', stopAtShade, true);
    RED.events.off('editor:close', release);
  }
  done.on('click', () => explain(holds));
  document.addEventListener('click', stopAtShade, true);
  RED.events.on('editor:close', release);
}

/** Refuses Done for as long as it would drop what was typed. Without a `reason`, the hold of that name ends. */
export function holdDone(form: DialogForm, name: string, reason: string | undefined): void {
  const done = form.root.closest('.red-ui-tray').find(DONE_BUTTONS);
  let holds = form.root.data('holds') as Map<string, string> | undefined;
  if (!holds) {
    holds = new Map();
    form.root.data('holds', holds);
    guard(form, done, holds);
  }
  if (reason) holds.set(name, reason);
  else holds.delete(name);
  done.toggleClass('disabled', holds.size > 0).attr('aria-disabled', String(holds.size > 0));
}
