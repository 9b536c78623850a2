import { Model } from '../model';
import { ModelError } from '../model-error';
import type { ModelAnswer, ModelSettings } from '../model-types';
import { type ListedModel, listModels, showOllamaModel } from './catalogue';
import { askPlainly, CHECK_TIMEOUT_MS, checkFormat, checkTools } from './chat-checks';
import type { CheckResult, Finding, ModelKind } from './check-types';
import { checkContext } from './context-finding';
import { likelyKind, OTHER_KINDS } from './other-kinds';

/** Enough for a tool call after some thinking, and little enough to cost next to nothing. */
const REPLY_TOKENS = 400;
/** The least that OpenAI takes. */
const GREETING_TOKENS = 16;
const NAMES_SHOWN = 5;

type Use = { kind: 'chat'; answer: ModelAnswer } | { kind: Exclude<ModelKind, 'chat'>; text: string };

const passed = (check: Finding['check'], text: string): Finding => ({ check, state: 'pass', text });

const SERVER_ANSWERS = passed('server', 'The server answers.');

async function orFailure<T>(work: Promise<T>): Promise<T | ModelError> {
  try {
    return await work;
  } catch (error) {
    if (error instanceof ModelError) return error;
    throw error;
  }
}

function namesOf(listed: ListedModel[]): string {
  const names = listed.slice(0, NAMES_SHOWN).map(({ name }) => `"${name}"`);
  return names.join(', ') + (listed.length > NAMES_SHOWN ? ' and more' : '');
}

function failureFindings({ kind, message: text }: ModelError, listed?: ListedModel[]): Finding[] {
  if (kind === 'key-refused' || kind === 'quota') return [SERVER_ANSWERS, { check: 'key', state: 'fail', text }];
  if (!listed) return [{ check: 'server', state: 'fail', text }];
  const others = kind === 'not-found' && listed.length > 0 ? ` The server has ${namesOf(listed)}.` : '';
  return [SERVER_ANSWERS, { check: kind === 'overflow' ? 'context' : 'model', state: 'fail', text: text + others }];
}

/** Uses the model as what its name suggests, and as the other kinds if the server says that it is not that. */
async function useOnce(model: Model, likely: ModelKind, signal: AbortSignal): Promise<Use | ModelError> {
  const useAs = async (kind: ModelKind): Promise<Use> =>
    kind === 'chat'
      ? { kind, answer: await askPlainly(model, signal) }
      : { kind, text: await OTHER_KINDS[kind](model, { timeoutMs: CHECK_TIMEOUT_MS, signal }) };
  const first = await orFailure(useAs(likely));
  if (!(first instanceof ModelError)) return first;
  const mayBeOther = likely === 'chat' ? first.unsupported === 'chat' : ['refused', 'not-found'].includes(first.kind);
  // A reranker also gives vectors, which mean nothing, so it is tried first.
  const others = mayBeOther ? (['chat', 'reranking', 'embedding'] as const).filter((kind) => kind !== likely) : [];
  for (const kind of others) {
    const other = await orFailure(useAs(kind));
    if (!(other instanceof ModelError)) return other;
  }
  return first;
}

/** Tries a model's settings with a few short requests, and says what works. */
export async function checkModel(settings: ModelSettings, signal: AbortSignal): Promise<CheckResult> {
  const list = await orFailure(listModels(settings));
  // Some servers have no list, and some keys may not read it.
  if (list instanceof ModelError && (list.kind === 'unreachable' || list.kind === 'timeout')) {
    return { findings: failureFindings(list) };
  }
  const listed = list instanceof ModelError ? undefined : list;
  const entry =
    listed && settings.provider === 'ollama'
      ? await orFailure(showOllamaModel(settings))
      : listed?.find(({ name }) => name === settings.model || name === `${settings.model}:latest`);
  if (entry instanceof ModelError) return { findings: failureFindings(entry, listed) };

  const brief = new Model({ ...settings, maxOutputTokens: GREETING_TOKENS });
  const use = await useOnce(brief, likelyKind(settings.model, entry?.capabilities), signal);
  if (use instanceof ModelError) return { findings: failureFindings(use, listed) };

  const findings = [SERVER_ANSWERS, passed('key', settings.apiKey ? 'The key is accepted.' : 'No key is needed.')];
  // llama.cpp answers to any name, with the one model that it has.
  const only = !entry && listed?.length === 1 ? listed[0] : undefined;
  if (only) {
    const text = `The server has no model of this name, and answers with "${only.name}". Enter that name.`;
    findings.push({ check: 'model', state: 'warn', text });
  }
  if (use.kind !== 'chat') return { kind: use.kind, findings: [...findings, passed('model', use.text)] };
  if (!only) findings.push(passed('model', 'The model answers.'));

  const model = new Model({ ...settings, maxOutputTokens: REPLY_TOKENS });
  findings.push(await checkTools(model, signal, use.answer), await checkFormat(model, signal));
  const context = checkContext(settings, (entry ?? only)?.contextTokens);
  return { ...context, kind: 'chat', findings: [...findings, ...context.findings] };
}
