import { urlProblemOf } from '../../nodes/agent-model/base-url';
import { MODEL_PROPERTIES } from '../../nodes/agent-model/properties';
import { textOf } from '../canvas/flow-nodes';
import { translatorFor } from '../canvas/translator';
import { DialogForm } from './form/dialog-form';
import { isBlank, propertiesOf } from './form/properties';
import { prepareJsonInput } from './form/typed-inputs';
import { guardSavedKey } from './model/key-guard';
import { offerModels } from './model/model-list';
import { prepareTest } from './model/model-test';
import { proposePrefixes } from './model/prefixes';
import './model/model.css';

const t = translatorFor('agent-model');

const COMPATIBLE_SERVERS = {
  Ollama: 'http://localhost:11434/v1',
  'llama.cpp': 'http://localhost:8080/v1',
  'LM Studio': 'http://localhost:1234/v1',
  vLLM: 'http://localhost:8000/v1',
  OpenRouter: 'https://openrouter.ai/api/v1',
  Groq: 'https://api.groq.com/openai/v1',
  Mistral: 'https://api.mistral.ai/v1',
  DeepSeek: 'https://api.deepseek.com/v1',
  Gemini: 'https://generativelanguage.googleapis.com/v1beta/openai',
};

/** The properties in each folded section. */
const FOLDS = {
  more: ['contextTokens', 'temperature', 'maxOutputTokens', 'maxPromptChars', 'concurrency', 'extraBody'],
  embedding: ['queryPrefix', 'documentPrefix'],
} as const;

function baseUrlProblem(value: unknown, node: Red.Node): string | undefined {
  const problem = urlProblemOf(textOf(DialogForm.currentValue(node, 'provider')), textOf(value).trim());
  return problem && t(`error.${problem}`);
}

function showProvider(form: DialogForm): void {
  const chosen = form.text('provider');
  const provider = MODEL_PROPERTIES.provider.choices.find((name) => name === chosen) ?? 'openai-compatible';
  for (const input of ['baseUrl', 'model', 'apiKey', 'contextTokens']) {
    form.input(input).attr('placeholder', t(`${provider}.placeholder.${input}`));
  }
  for (const input of ['baseUrl', 'model', 'contextTokens']) form.part(`${input}-hint`).text(t(`${provider}.${input}`));
}

/** A setting that is in use is never hidden. */
function unfoldUsed(form: DialogForm): void {
  for (const [fold, names] of Object.entries(FOLDS)) {
    const isUsed = names.some((name) => !['', textOf(MODEL_PROPERTIES[name].value)].includes(form.text(name)));
    if (isUsed) form.part(fold).prop('open', true);
  }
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
    guardSavedKey(form);
    offerModels(form);
    proposePrefixes(form);
    prepareTest(form);
    unfoldUsed(form);
  },
  oneditsave() {
    new DialogForm(this).save();
  },
});
