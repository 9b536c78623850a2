import { MODEL_PROPERTIES } from '../../nodes/agent-model/properties';
import { textOf } from '../canvas/flow-nodes';
import { translatorFor } from '../canvas/translator';
import { DialogForm } from './form/dialog-form';
import { isBlank, propertiesOf } from './form/properties';
import { prepareJsonInput } from './form/typed-inputs';

const t = translatorFor('agent-model');

const COMPATIBLE_SERVERS = {
  Ollama: 'http://localhost:11434/v1',
  'llama.cpp': 'http://localhost:8080/v1',
  'LM Studio': 'http://localhost:1234/v1',
  vLLM: 'http://localhost:8000/v1',
  OpenRouter: 'https://openrouter.ai/api/v1',
  Anthropic: 'https://api.anthropic.com/v1',
  Gemini: 'https://generativelanguage.googleapis.com/v1beta/openai',
};

function baseUrlProblem(value: unknown, node: Red.Node): string | undefined {
  const url = textOf(value).trim();
  if (url === '')
    return DialogForm.currentValue(node, 'provider') === 'openai-compatible' ? t('error.noUrl') : undefined;
  if (!/^https?:\/\/\S+$/i.test(url)) return t('error.url');
  return /\?|^https?:\/\/[^/]*@/i.test(url) ? t('error.secretInUrl') : undefined;
}

function showProvider(form: DialogForm): void {
  const provider = form.text('provider') === 'openai-compatible' ? 'compatible' : 'openai';
  for (const input of ['baseUrl', 'model', 'apiKey']) {
    form.input(input).attr('placeholder', t(`${provider}.placeholder.${input}`));
  }
  form.part('baseUrl-hint').text(t(`${provider}.baseUrl`));
  form.part('model-hint').text(t(`${provider}.model`));
  form.part('local-tip').prop('hidden', provider === 'openai');
}

function suggestServers(form: DialogForm): void {
  form.input('baseUrl').autoComplete({
    search(typed) {
      if (form.text('provider') !== 'openai-compatible') return [];
      return Object.entries(COMPATIBLE_SERVERS)
        .filter(([name, url]) => url !== typed && `${name} ${url}`.toLowerCase().includes(typed.toLowerCase()))
        .map(([name, url]) => ({ value: url, label: $('<span>').text(`${name}: ${url}`) }));
    },
  });
}

RED.nodes.registerType('agent-model', {
  category: 'config',
  ...propertiesOf(t, MODEL_PROPERTIES, {
    baseUrl: baseUrlProblem,
    model: (value) => (isBlank(value) ? t('error.noModel') : undefined),
  }),
  credentials: { apiKey: { type: 'password' } },
  label() {
    return this.name || textOf(this.model) || t('paletteLabel');
  },
  oneditprepare() {
    const form = new DialogForm(this);
    form.prepare();
    form.onChange(['provider'], () => showProvider(form));
    suggestServers(form);
    prepareJsonInput(form, 'extraBody', t('option.noExtraBody'));
  },
  oneditsave() {
    new DialogForm(this).save();
  },
});
