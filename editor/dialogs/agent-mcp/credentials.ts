import { isSameAddress, parseEnvironment } from '../../../nodes/agent-mcp/fields';
import { isEnvReference, textOf } from '../../canvas/flow-nodes';
import { translatorFor } from '../../canvas/translator';
import type { DialogForm } from '../form/dialog-form';

const t = translatorFor('agent-mcp');

/** What a credential's input holds while its saved value is unchanged. */
const UNCHANGED = '__PWRD__';

/** Undefined while the runtime's stored value stands. */
export function typedSecret(form: DialogForm, credential: string): string | undefined {
  const value = form.text(credential);
  return value === UNCHANGED ? undefined : value;
}

/** A token that is typed belongs to the URL beside it. One that was stored stays with the URL that it had. */
export function bindToken(form: DialogForm): void {
  const storedFor = form.text('tokenUrl') || textOf(form.node.url);
  form.onChange(['url', 'token'], () => {
    const typed = typedSecret(form, 'token');
    const url = form.text('url');
    if (typed !== undefined) form.input('tokenUrl').val(typed && url);
    const hasMoved = typed === undefined && !isSameAddress(storedFor, url);
    if (hasMoved) form.input('tokenUrl').val(storedFor);
    form.part('token-moved').text(hasMoved ? t('error.tokenMoved') : '');
  });
}

/** A password input cannot hold lines, so a text area writes to the hidden credential. */
export function prepareEnvironment(form: DialogForm): void {
  let isStored = form.text('env') === UNCHANGED;
  const area = form.part('env').val(typedSecret(form, 'env') ?? '');
  function update(): void {
    const text = textOf(area.val());
    form.input('env').val(text || (isStored ? UNCHANGED : ''));
    area.attr('placeholder', t(isStored ? 'env.stored' : 'env.none'));
    form.part('clear-env').prop('hidden', !isStored);
    form.part('env-problem').text(isEnvReference(text.trim()) || parseEnvironment(text) ? '' : t('error.env'));
  }
  area.on('input', update);
  form.part('clear-env').on('click', (event) => {
    event.preventDefault();
    isStored = false;
    update();
  });
  update();
}
