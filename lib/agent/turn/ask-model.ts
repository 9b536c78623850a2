import type { ModelMessage } from 'ai';
import { joinTexts } from '../../memory/memory-block';
import { PromptTooLongError } from '../../model/model-error';
import type { ModelAnswer } from '../../model/model-types';
import type { AgentHandle } from '../agent-handle';
import { composePrompt, type Prompt } from '../prompt/compose-prompt';
import { replayTurn } from '../prompt/replay';
import { MemorySupply } from '../prompt/supply-memory';
import type { Toolbox, TurnContext } from '../tools/offered-tool';
import { formatOf, schemaInstruction } from './structured-reply';
import type { Arrival } from './turn-types';

export interface TurnSetup extends TurnContext {
  supply: MemorySupply;
  /** The messages of each of `visibleRunIds`. */
  history: ModelMessage[][];
  onText: Arrival['onText'];
}

/** Recall passed over the turns that were in the window, and may now find those that leave it. */
async function keepLatestTurns(setup: TurnSetup, count: number): Promise<void> {
  const dropped = setup.history.length - count;
  setup.history = setup.history.slice(dropped);
  setup.visibleRunIds = setup.visibleRunIds.slice(dropped);
  await setup.supply.refresh('history', setup.visibleRunIds);
}

/** One step's call. History that the server finds too long is halved, or one long turn would break its session for good. */
export async function askModel(
  { model, settings }: AgentHandle,
  setup: TurnSetup,
  toolbox: Toolbox,
  correction: ModelMessage[],
): Promise<{ answer: ModelAnswer; prompt: Prompt }> {
  const { journal, signal, onText } = setup;
  const { outputSchema, timeoutMs } = settings;
  const tools = [...toolbox].map(([name, { description, parameters }]) => ({
    name,
    description,
    schema: parameters.schema,
  }));
  for (;;) {
    const prompt = composePrompt({
      instruction: joinTexts([journal.state.instruction, outputSchema ? schemaInstruction(outputSchema) : '']),
      memory: setup.supply.blocks,
      history: setup.history,
      current: [...replayTurn(journal.state.transcript), ...correction],
      now: new Date(),
      maxChars: model.maxPromptChars,
    });
    for (const warning of prompt.warnings) journal.warn(warning);
    if (prompt.turns < setup.history.length) {
      await keepLatestTurns(setup, prompt.turns);
      continue;
    }
    try {
      const answer = await model.call({
        system: prompt.system,
        messages: prompt.messages,
        tools,
        format: outputSchema ? formatOf(outputSchema) : undefined,
        timeoutMs,
        signal,
        onText: onText && ((piece) => onText(piece, journal.info)),
      });
      return { answer, prompt };
    } catch (error) {
      if (!(error instanceof PromptTooLongError) || prompt.turns === 0) throw error;
      journal.warn(
        "The model's server found the prompt too long, so older history was left out. Lower maxPromptChars.",
      );
      await keepLatestTurns(setup, Math.floor(prompt.turns / 2));
    }
  }
}
