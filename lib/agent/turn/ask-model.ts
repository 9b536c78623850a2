import type { ModelMessage } from 'ai';
import type { JsonObject } from '../../common/json';
import { joinTexts } from '../../memory/memory-block';
import { Model } from '../../model/model';
import { ModelError } from '../../model/model-error';
import type { ModelAnswer, ModelCall, ToolDefinition } from '../../model/model-types';
import type { AgentHandle } from '../agent-handle';
import type { ShownFile } from '../attachments/attachment';
import { withSnapshot } from '../prompt/cache/snapshot';
import { composePrompt, type Prompt, type PromptParts } from '../prompt/compose-prompt';
import { openedWith, type ReplayedTurn, replayTurn } from '../prompt/replay';
import { checkDocumentsFit, withFiles } from '../prompt/shown-files';
import { MemorySupply } from '../prompt/supply-memory';
import type { Toolbox, TurnContext } from '../tools/offered-tool';
import { formatOf, schemaInstruction } from './structured-reply';
import { isToolMarkup, MarkupGuard } from './tool-markup';
import type { Arrival } from './turn-types';
import { withFallback } from './with-fallback';

const NO_MORE_TOOLS = 'No tools can be used any more. Answer now, with what you have.';

export interface TurnSetup extends TurnContext {
  supply: MemorySupply;
  /** The turns of `visibleRunIds`. */
  history: ReplayedTurn[];
  /** The turn with which the last turn's prompt began. */
  startRunId: string | undefined;
  /** Opens the user's message when it comes long after the last. */
  gap: string;
  /** One time for all steps, so that each begins as the one before. */
  now: Date;
  onText: Arrival['onText'];
  brought: Arrival['brought'];
  /** They follow the user's message in every step. */
  files: ShownFile[];
}

export interface Step {
  toolbox: Toolbox;
  /** A chat client's tools, which it runs itself. */
  broughtTools: ToolDefinition[];
  /** The agent's tools when none is offered: the model may still write a call of one. */
  withheld: string[];
  /** Follows the turn's own messages and is not kept. */
  correction: ModelMessage[];
}

export interface StepResult {
  model: Model;
  answer: ModelAnswer;
  prompt: Prompt;
  /** The text is a tool call that the server did not recognise. */
  isMarkup: boolean;
}

/** Recall passed over the turns that were in the window, and may now find those that leave it. */
async function keepLatestTurns(setup: TurnSetup, count: number): Promise<void> {
  setup.history = setup.history.slice(setup.history.length - count);
  setup.visibleRunIds = setup.history.flatMap(({ runId }) => runId || []);
  await setup.supply.refresh('history', setup.visibleRunIds);
}

/** The agent's own schema comes first. A client's is asked for, and left to the client to check. */
function replySchemaOf({ settings }: AgentHandle, { brought }: TurnSetup): { schema: JsonObject } | undefined {
  return settings.outputSchema ?? (brought?.replySchema && { schema: brought.replySchema });
}

async function fittedPrompt(
  agent: AgentHandle,
  setup: TurnSetup,
  step: Step,
  model: Model,
  maxChars: number,
): Promise<Prompt> {
  const { journal, supply, gap, now, startRunId, files } = setup;
  const { instruction, transcript } = journal.state;
  const hasUsedTools = transcript.some(({ method }) => method === 'tool.response');
  const replySchema = replySchemaOf(agent, setup);
  checkDocumentsFit(files, maxChars - instruction.length, model.limitRemedy);
  for (;;) {
    const parts: PromptParts = {
      instruction: joinTexts([
        instruction,
        replySchema ? schemaInstruction(replySchema) : '',
        hasUsedTools && step.withheld.length > 0 && step.broughtTools.length === 0 ? NO_MORE_TOOLS : '',
      ]),
      memory: supply.blocks,
      history: setup.history,
      current: [...withFiles(openedWith(gap, replayTurn(transcript)), files), ...step.correction],
      now,
      maxChars,
      remedy: model.limitRemedy,
      cache: model.promptCache ? { startRunId } : undefined,
    };
    const prompt = composePrompt(parts);
    for (const warning of prompt.warnings) journal.warn(warning);
    const query = { ...supply.query, visibleRunIds: setup.visibleRunIds };
    if (prompt.turns === setup.history.length)
      return withSnapshot(prompt, parts, { agent, runId: journal.state.runId, query });
    await keepLatestTurns(setup, prompt.turns);
  }
}

/** `maxPromptChars` is about messages alone, while a context window must hold the tools too. */
function roomIn(model: Model, tools: ToolDefinition[]): number {
  const { promptChars, maxPromptChars } = model;
  return promptChars < maxPromptChars ? Math.max(1, promptChars - JSON.stringify(tools).length) : maxPromptChars;
}

/** A prompt that the server finds too long is halved, history first, or one long turn would break its session for good. */
async function askUntilItFits(
  agent: AgentHandle,
  setup: TurnSetup,
  step: Step,
  model: Model,
  extra: Pick<ModelCall, 'onText' | 'retries'>,
): Promise<Pick<StepResult, 'answer' | 'prompt'>> {
  const replySchema = replySchemaOf(agent, setup);
  const own = [...step.toolbox].map(([name, { description, parameters }]) => ({
    name,
    description,
    schema: parameters.schema,
  }));
  const tools = [...own, ...step.broughtTools];
  const call = {
    tools,
    mustCallTool: setup.brought?.mustCallTool,
    format: replySchema && formatOf(replySchema),
    timeoutMs: agent.settings.timeoutMs,
    signal: setup.signal,
    ...extra,
  };
  let maxChars = roomIn(model, tools);
  let prompt = await fittedPrompt(agent, setup, step, model, maxChars);
  for (;;) {
    try {
      const { system, messages, stableMessages } = prompt;
      return { answer: await model.call({ ...call, system, messages, stableMessages }), prompt };
    } catch (error) {
      if (!(error instanceof ModelError) || error.kind !== 'overflow') throw error;
      const refused = prompt;
      if (refused.turns > 0) await keepLatestTurns(setup, Math.floor(refused.turns / 2));
      else maxChars = Math.floor(refused.chars / 2);
      prompt = await fittedPrompt(agent, setup, step, model, maxChars);
      if (refused.turns === 0 && prompt.chars >= refused.chars) throw error;
      setup.journal.warn(
        `The model's server found the prompt too long, so ${refused.turns > 0 ? 'older history' : 'part of it'} was left out. Set the model's context size (contextTokens), or lower maxPromptChars.`,
      );
    }
  }
}

/** One step's call, to the agent's model or to its fallback. */
export function askModel(agent: AgentHandle, setup: TurnSetup, step: Step): Promise<StepResult> {
  const { journal, onText } = setup;
  const toolNames = [...step.toolbox.keys(), ...step.withheld, ...step.broughtTools.map(({ name }) => name)];
  let hasStreamed = false;
  return withFallback(agent.model, agent.fallbackModel, {
    mayRepeat: () => !hasStreamed,
    warn: (message) => journal.warn(message),
    async attempt(model, retries) {
      const pass = (piece: string): void => {
        hasStreamed = true;
        onText?.(piece, { ...journal.info, model: model.name });
      };
      const guard = new MarkupGuard(pass);
      const stream = toolNames.length > 0 ? (piece: string): void => guard.push(piece) : pass;
      const { answer, prompt } = await askUntilItFits(agent, setup, step, model, { retries, onText: onText && stream });
      for (const warning of answer.warnings) journal.warn(warning);
      const isMarkup = toolNames.length > 0 && isToolMarkup(answer.text, toolNames);
      if (!isMarkup) guard.release();
      return { model, answer, prompt, isMarkup };
    },
  });
}
