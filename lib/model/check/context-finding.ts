import type { ModelSettings } from '../model-types';
import { contextTokensOf } from '../prompt-gauge';
import type { CheckResult, Finding } from './check-types';

/** The memory tools, a few facts and a reply need about this much. */
const MIN_USEFUL_TOKENS = 2048;

const tokens = (count: number): string => `${count.toLocaleString('en-US')} tokens`;

/** Compares the context size that is set with the one that the server tells, if it does. */
export function checkContext(settings: ModelSettings, served: number | undefined): CheckResult {
  const used = contextTokensOf(settings);
  const result = (state: Finding['state'], text: string, contextTokens?: number): CheckResult => ({
    findings: [{ check: 'context', state, text }],
    contextTokens,
  });
  if (used === undefined) {
    if (served === undefined) {
      return result('pass', 'The server does not tell its context size. For a local model, enter it as Context size.');
    }
    const text = `The context holds ${tokens(served)}. Set Context size to that, so that prompts are made to fit.`;
    return result(served * 3 < settings.maxPromptChars ? 'warn' : 'pass', text, served);
  }
  if (served !== undefined && used > served) {
    const text = `Context size is ${tokens(used)}, but the model has only ${tokens(served)} here. Lower it, or long prompts will fail.`;
    return result('fail', text, served);
  }
  if ((settings.maxOutputTokens ?? 0) >= used) {
    return result('fail', `The reply limit leaves no room for a prompt in ${tokens(used)}. Lower it.`);
  }
  if (used < MIN_USEFUL_TOKENS) {
    const text = `A context of ${tokens(used)} leaves little room for memory. Raise it to ${tokens(MIN_USEFUL_TOKENS)} or more.`;
    return result('warn', text);
  }
  const most = served === undefined || served === used ? '' : ` The model allows up to ${tokens(served)}.`;
  return result('pass', `Prompts are fitted to a context of ${tokens(used)}.${most}`);
}
