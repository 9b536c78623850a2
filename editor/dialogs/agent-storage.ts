import { EMBEDDED_FILE, STORAGE_PROPERTIES } from '../../nodes/agent-storage/properties';
import { textOf } from '../canvas/flow-nodes';
import { translatorFor } from '../canvas/translator';
import { DialogForm } from './form/dialog-form';
import { propertiesOf } from './form/properties';
import { type StorageDraft, testConnection, typedUrl } from './memory/store-api';

const t = translatorFor('agent-storage');

function draftIn(form: DialogForm): StorageDraft {
  return { id: form.node.id, engine: form.text('engine'), file: form.text('file'), url: typedUrl(form.text('url')) };
}

function showResult(form: DialogForm, kind: 'hint' | 'success' | 'error', text: string): void {
  form.part('test-result').attr('class', `agent-dialog-${kind}`).text(text);
}

async function test(form: DialogForm): Promise<void> {
  const draft = draftIn(form);
  form.part('test').prop('disabled', true);
  showResult(form, 'hint', t('test.running'));
  const answer = await testConnection(draft).catch((error: Error) => error);
  form.part('test').prop('disabled', false);
  if (JSON.stringify(draft) !== JSON.stringify(draftIn(form))) return;
  if (answer instanceof Error) showResult(form, 'error', answer.message);
  else showResult(form, 'success', t('test.passed'));
}

function showEngine(form: DialogForm): void {
  const isPostgres = form.text('engine') === 'postgres';
  const url = typedUrl(form.text('url'))?.trim();
  const isUrlRight = url === undefined || /^(postgres(ql)?:\/\/|\$\{)/i.test(url);
  form.row('file').prop('hidden', isPostgres);
  form.row('url').prop('hidden', !isPostgres);
  form.part('url-problem').text(isUrlRight ? '' : t('error.url'));
}

RED.nodes.registerType('agent-storage', {
  category: 'config',
  ...propertiesOf(t, STORAGE_PROPERTIES),
  credentials: { url: { type: 'password' } },
  label() {
    return this.name || (this.engine === 'postgres' ? t('option.engine.postgres') : textOf(this.file) || EMBEDDED_FILE);
  },
  oneditprepare() {
    const form = new DialogForm(this);
    form.prepare();
    form.input('file').attr('placeholder', EMBEDDED_FILE);
    form.onChange(['engine', 'url'], () => showEngine(form));
    form.root.on('input', () => showResult(form, 'hint', ''));
    form.part('test').on('click', () => void test(form));
  },
  oneditsave() {
    new DialogForm(this).save();
  },
});
