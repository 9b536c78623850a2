import { baseUrlOf, urlProblemOf } from '../../../nodes/agent-model/base-url';
import { isEnvReference } from '../../canvas/flow-nodes';
import type { DialogForm } from '../form/dialog-form';

/** Undefined while the address is half typed, or left to a variable. */
function originIn(form: DialogForm): string | undefined {
  const [provider, text] = [form.text('provider'), form.text('baseUrl').trim()];
  if (isEnvReference(provider) || urlProblemOf(provider, text)) return undefined;
  return new URL(baseUrlOf(provider, text)).origin;
}

/** Takes the saved key out of its field while the dialog points at another server, so that no Deploy sends it there. */
export function guardSavedKey(form: DialogForm): void {
  const [savedKey, savedOrigin] = [form.text('apiKey'), originIn(form)];
  if (!savedKey || !savedOrigin) return;
  const note = form.part('key-removed');
  let isRemoved = false;
  form.onChange(['provider', 'baseUrl'], () => {
    const origin = originIn(form) ?? savedOrigin;
    const isElsewhere = origin !== savedOrigin;
    if (isElsewhere === isRemoved || form.text('apiKey') !== (isRemoved ? '' : savedKey)) return;
    isRemoved = isElsewhere;
    form.input('apiKey').val(isRemoved ? '' : savedKey);
    note.prop('hidden', !isRemoved);
  });
  form.input('apiKey').on('input', () => void note.prop('hidden', true));
}
