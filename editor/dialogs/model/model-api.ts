import type { CheckResult } from '../../../lib/model/check/check-types';
import { textOf } from '../../canvas/flow-nodes';
import { translatorFor } from '../../canvas/translator';
import type { DialogForm } from '../form/dialog-form';

export type ModelDraft = Record<string, string | undefined>;

const t = translatorFor('agent-model');

/** What a password input holds while its saved value is unchanged. */
const UNCHANGED_PASSWORD = '__PWRD__';

const TESTED = ['model', 'temperature', 'maxOutputTokens', 'maxPromptChars', 'contextTokens', 'extraBody'];

/** Where the dialog points. Without `apiKey`, the runtime uses the deployed one, if the address is the same. */
export function serverIn(form: DialogForm): ModelDraft {
  const key = form.text('apiKey');
  return {
    id: form.node.id,
    provider: form.text('provider'),
    baseUrl: form.text('baseUrl'),
    apiKey: key === UNCHANGED_PASSWORD ? undefined : key,
  };
}

export function draftIn(form: DialogForm): ModelDraft {
  return { ...serverIn(form), ...Object.fromEntries(TESTED.map((name) => [name, form.text(name)])) };
}

async function post<Answer>(route: string, model: ModelDraft): Promise<Answer> {
  try {
    const request = { method: 'POST', contentType: 'application/json', data: JSON.stringify({ model }) };
    return (await $.ajax(`agent-memory/models/${route}`, request)) as Answer;
  } catch (failure) {
    const { status, responseJSON } = failure as JQuery.jqXHR;
    if (status === 401 || status === 403) throw new Error(t('error.forbidden'));
    throw new Error(textOf(responseJSON?.error?.message) || t('error.unreachable'));
  }
}

export async function listModels(server: ModelDraft): Promise<string[]> {
  return (await post<{ models: string[] }>('list', server)).models;
}

export function testModel(draft: ModelDraft): Promise<CheckResult> {
  return post('test', draft);
}
