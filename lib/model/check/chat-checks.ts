import { isRecord } from '../../common/json';
import { NO_TOOLS_REMEDY } from '../failures/wording';
import type { Model } from '../model';
import { ModelError } from '../model-error';
import type { ModelAnswer, ModelCall } from '../model-types';
import type { Finding } from './check-types';

/** A local server may have to load the model first. */
export const CHECK_TIMEOUT_MS = 120_000;

const TOOL_QUESTION = 'What is the temperature in the kitchen? Call the tool if you have one.';
const THERMOMETER = {
  name: 'read_temperature',
  description: 'Reads the temperature of a room.',
  schema: { type: 'object', properties: { room: { type: 'string' } }, required: ['room'] },
};
const FORMAT_QUESTION = 'Is ice cold? Answer with JSON only, as {"cold": true} or {"cold": false}.';
const FORMAT = {
  name: 'answer',
  schema: {
    type: 'object',
    properties: { cold: { type: 'boolean' } },
    required: ['cold'],
    additionalProperties: false,
  },
};
const STILL_THINKING = 'The model used up the short reply of this test, perhaps by thinking';

function ask(model: Model, signal: AbortSignal, content: string, more?: Partial<ModelCall>): Promise<ModelAnswer> {
  const messages = [{ role: 'user' as const, content }];
  return model.call({ system: '', messages, timeoutMs: CHECK_TIMEOUT_MS, retries: false, signal, ...more });
}

/** Asks what the check of tools will ask, so that their token counts can be compared. */
export function askPlainly(model: Model, signal: AbortSignal): Promise<ModelAnswer> {
  return ask(model, signal, TOOL_QUESTION);
}

export async function checkTools(model: Model, signal: AbortSignal, plain: ModelAnswer): Promise<Finding> {
  const found = (state: Finding['state'], text: string): Finding => ({ check: 'tools', state, text });
  try {
    const { finishReason, usage } = await ask(model, signal, TOOL_QUESTION, { tools: [THERMOMETER] });
    if (finishReason === 'tool-calls') return found('pass', 'The model calls tools.');
    if (usage.inputTokens > 0 && usage.inputTokens === plain.usage.inputTokens) {
      return found('fail', `The server does not pass tools on to this model. ${NO_TOOLS_REMEDY}`);
    }
    if (finishReason === 'length') return found('warn', `${STILL_THINKING}, and called no tool.`);
    return found('warn', 'The server takes tools, but the model did not call one when asked to. It may be too small.');
  } catch (error) {
    if (!(error instanceof ModelError)) throw error;
    return found(
      'fail',
      error.unsupported === 'tools' ? `The model cannot call tools. ${NO_TOOLS_REMEDY}` : error.message,
    );
  }
}

function followsFormat(text: string): boolean {
  try {
    const value: unknown = JSON.parse(text.slice(text.indexOf('{'), text.lastIndexOf('}') + 1));
    return isRecord(value) && typeof value.cold === 'boolean';
  } catch {
    return false;
  }
}

export async function checkFormat(model: Model, signal: AbortSignal): Promise<Finding> {
  const found = (state: Finding['state'], text: string): Finding => ({ check: 'format', state, text });
  try {
    const { text, cutOff } = await ask(model, signal, FORMAT_QUESTION, { format: FORMAT });
    if (followsFormat(text)) return found('pass', 'Structured output works.');
    if (cutOff) return found('warn', `${STILL_THINKING}, and gave no JSON.`);
    return found('warn', 'The model did not answer in the JSON asked for, so learning may fail. Try a larger model.');
  } catch (error) {
    if (!(error instanceof ModelError)) throw error;
    return found('fail', error.message);
  }
}
