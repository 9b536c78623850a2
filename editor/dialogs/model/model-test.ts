import type { CheckResult, Finding } from '../../../lib/model/check/check-types';
import { translatorFor } from '../../canvas/translator';
import type { DialogForm } from '../form/dialog-form';
import { draftIn, testModel } from './model-api';

const t = translatorFor('agent-model');

const ICONS = { pass: 'check', warn: 'exclamation-triangle', fail: 'times', running: 'spinner fa-spin' };

function lineOf(state: keyof typeof ICONS, text: string): JQuery {
  const icon = $('<i role="img">')
    .addClass(`fa fa-${ICONS[state]}`)
    .attr('aria-label', t(`test.state.${state}`));
  return $('<li>').attr('data-state', state).append(icon, $('<span>').text(text));
}

function contextButton(form: DialogForm, contextTokens: number, onSet: () => void): JQuery {
  return $('<button type="button" class="red-ui-button red-ui-button-small">')
    .text(t('test.useContext', { tokens: contextTokens.toLocaleString('en-US') }))
    .on('click', () => {
      form.input('contextTokens').val(contextTokens);
      onSet();
      form.input('contextTokens').trigger('change');
    });
}

export function prepareTest(form: DialogForm): void {
  const [button, list] = [form.part('test'), form.part('findings')];
  let tested = '';
  const current = (): string => JSON.stringify(draftIn(form));

  function show({ findings, contextTokens }: CheckResult): void {
    const lineFor = ({ check, state, text }: Finding): JQuery => {
      const line = lineOf(state, text);
      if (check !== 'context' || !contextTokens) return line;
      const onSet = (): void => {
        tested = current();
        line.replaceWith(lineOf('pass', t('test.contextSet', { tokens: contextTokens.toLocaleString('en-US') })));
      };
      line.children('span').append(' ', contextButton(form, contextTokens, onSet));
      return line;
    };
    list.append(findings.map(lineFor));
  }

  async function test(): Promise<void> {
    const draft = (tested = current());
    button.prop('disabled', true);
    list.empty().append(lineOf('running', t('test.running')));
    const answer = await testModel(draftIn(form)).catch((error: Error) => error);
    button.prop('disabled', false);
    list.empty();
    if (draft !== current()) return;
    if (answer instanceof Error) list.append(lineOf('fail', answer.message));
    else show(answer);
  }

  button.on('click', () => void test());
  form.root.on('input change', () => {
    if (tested !== current()) list.empty();
  });
}
