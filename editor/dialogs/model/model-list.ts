import { translatorFor } from '../../canvas/translator';
import type { DialogForm } from '../form/dialog-form';
import { listModels, serverIn } from './model-api';

const t = translatorFor('agent-model');

const MAX_SHOWN = 100;

function matching(names: string[], typed: string): string[] {
  const words = typed.toLowerCase().split(/\s+/);
  return names.filter((name) => words.every((word) => name.toLowerCase().includes(word)));
}

/** Offers the server's models. It is asked only from the model's field, so a half-typed address is never sent a key. */
export function offerModels(form: DialogForm): void {
  const input = form.input('model');
  const problem = form.part('list-problem');
  let askedServer = '';
  let names: string[] = [];
  let showsAll = false;

  // Node-RED's menu follows key presses alone.
  const refresh = (): void => void input.trigger('keyup.red-ui-autoComplete');

  async function load(): Promise<void> {
    const server = JSON.stringify(serverIn(form));
    if (server === askedServer) return;
    [askedServer, names] = [server, []];
    const answer = await listModels(serverIn(form)).catch((error: Error) => error);
    if (server !== askedServer) return;
    if (answer instanceof Error) return void problem.text(t('list.failed') + answer.message);
    names = answer;
    problem.text(names.length > 0 ? '' : t(form.text('provider') === 'ollama' ? 'list.emptyOllama' : 'list.empty'));
    if (input.is(':focus')) refresh();
  }

  input.autoComplete({
    minLength: 0,
    search(typed) {
      void load();
      const found = showsAll ? names : matching(names, typed);
      // Tab and Enter take the first, which must not replace a name that is already whole.
      const isWhole = found.length > 0 && typed !== '' && (showsAll || names.includes(typed));
      const offered = isWhole ? [...new Set([typed, ...found])] : found;
      return offered.slice(0, MAX_SHOWN).map((value) => ({ value, label: $('<span>').text(value) }));
    },
  });
  input.on('focus', () => void load());
  input.on('input', () => void (showsAll = false));
  input.on('click', () => {
    showsAll = true;
    // The server may have been started, or given a model, since it was last asked.
    if (names.length === 0) askedServer = '';
    refresh();
  });
  form.onChange(['provider', 'baseUrl', 'apiKey'], () => problem.text(''));
}
