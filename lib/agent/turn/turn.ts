import type { ModelMessage } from 'ai';
import { AgentError } from '../../common/agent-error';
import type { Json } from '../../common/json';
import { LIMITS } from '../../common/limits';
import { cutWithMarker } from '../../common/text';
import { extractionJobs } from '../../jobs/learning/extraction-jobs';
import { mcpToolsReady } from '../../mcp/client/offer-tools';
import { readsGroups } from '../../memory/audience';
import { citationsOf } from '../../memory/documents/citations';
import type { ModelPart } from '../../memory/events/event-types';
import type { ReviewRequest } from '../../memory/reviews/reviews';
import type { ModelAnswer } from '../../model/model-types';
import { type AgentHandle, conversationWith } from '../agent-handle';
import { withoutFiles } from '../prompt/shown-files';
import type { Toolbox } from '../tools/offered-tool';
import { resumeCalls, runCalls, storableInput } from '../tools/tool-step';
import { toolboxOf } from '../tools/toolbox';
import { askModel, type Step, type TurnSetup } from './ask-model';
import { besideBrought } from './brought/brought-tools';
import { correctionRequest, parseReply } from './structured-reply';
import type { Answers, ToolCall, TurnResult } from './turn-types';

type StepAnswer = ModelAnswer & { calls: ToolCall[]; isMarkup: boolean };

const MARKUP_WARNING =
  'The model wrote a tool call as text, which its server did not recognise, so it was asked again without tools. Choose a model and a chat template that support tool calls.';

const NOT_HANDED_OVER = 'The call did not run, because another call had to wait for a review.';

/** The loop of one turn: ask the model, run its tools, ask again, until it answers or must wait for a person. */
export class Turn {
  /** The steps that a chat client's earlier requests made. Each request has `maxIterations` of its own. */
  private readonly stepsBefore: number;

  constructor(
    private readonly agent: AgentHandle,
    private readonly setup: TurnSetup,
  ) {
    this.stepsBefore = setup.brought ? setup.journal.state.iterations : 0;
  }

  /** With `answers`, it first goes on with the calls that waited for them. */
  async run(answers?: Answers): Promise<TurnResult> {
    const { setup } = this;
    const { state } = setup.journal;
    const { maxIterations } = this.agent.settings;
    let reviews = answers ? await resumeCalls(state, answers, await this.toolbox(), setup) : [];
    let saidWhileWriting = '';
    let wroteMarkup = false;
    while (reviews.length === 0) {
      if (state.iterations > this.stepsBefore) await setup.supply.refresh('tools', setup.visibleRunIds);
      const isLast = wroteMarkup || state.iterations - this.stepsBefore + 1 >= maxIterations;
      const all = await this.toolbox();
      const toolbox: Toolbox = isLast ? new Map() : all;
      const broughtTools = (!wroteMarkup && setup.brought?.tools) || [];
      const withheld = isLast ? [...all.keys()] : [];
      const answer = await this.ask({ toolbox, broughtTools, withheld, correction: [] }, isLast);
      if (answer.isMarkup && answer.calls.length === 0) {
        if (isLast) throw this.noAnswerError(answer, isLast);
        setup.journal.warn(MARKUP_WARNING);
        wroteMarkup = true;
        continue;
      }
      // Some models answer while they note a fact, and then have nothing to add.
      if (answer.calls.length === 0) return this.reply({ ...answer, text: answer.text || saidWhileWriting }, isLast);
      saidWhileWriting = answer.calls.every(({ tool }) => tool === 'memory_write') ? answer.text : '';
      const theirs = answer.calls.filter(({ tool }) => broughtTools.some(({ name }) => name === tool));
      const own = answer.calls.filter((call) => !theirs.includes(call));
      reviews = await runCalls(own, toolbox, setup);
      if (theirs.length > 0 && reviews.length === 0) return this.handOver(answer.text, theirs);
      for (const { step, callId, tool } of theirs)
        setup.journal.add({
          method: 'tool.response',
          content: { step, callId, tool, output: NOT_HANDED_OVER, failed: true },
        });
    }
    return this.pause(reviews);
  }

  private async toolbox(): Promise<Toolbox> {
    const { journal, brought, signal } = this.setup;
    await mcpToolsReady(this.agent, signal);
    // The deploy that stopped this turn has taken its tools too, which is nothing to warn of.
    signal.throwIfAborted();
    return besideBrought(
      toolboxOf(this.agent, journal.state.caller, (message) => journal.warn(message)),
      brought,
    );
  }

  /** `isFinal` ignores any call of the agent's own tools. */
  private async ask(asked: Step, isFinal: boolean): Promise<StepAnswer> {
    const { settings } = this.agent;
    const { journal } = this.setup;
    const { state } = journal;
    const { model, answer, prompt, isMarkup } = await askModel(this.agent, this.setup, asked);
    const { system, messages, supplied } = prompt;

    const step = (state.iterations += 1);
    const { durationMs, cachedTokens } = answer;
    const usage = { ...answer.usage, cachedTokens };
    state.model = model.name;
    state.sources = citationsOf(
      // A full prompt may have had to leave a block out.
      this.setup.supply.blocks.filter((block) =>
        block.supplied.passages?.every((id) => supplied.passages?.includes(id)),
      ),
    );
    state.finishReason = answer.finishReason;
    state.usage.cachedTokens = (state.usage.cachedTokens ?? 0) + cachedTokens;
    for (const counter of ['inputTokens', 'outputTokens', 'totalTokens'] as const)
      state.usage[counter] += usage[counter];
    const parts = answer.parts.map((part): ModelPart =>
      part.type === 'tool-call' ? { ...part, input: storableInput(part.input) } : part,
    );
    const calls = parts.flatMap((part) =>
      part.type === 'tool-call' && (!isFinal || asked.broughtTools.some(({ name }) => name === part.toolName))
        ? [{ step, callId: part.toolCallId, tool: part.toolName, input: part.input }]
        : [],
    );
    // A copy of what other members said would outlast their `forget`.
    const isTraced = settings.tracePrompts && !readsGroups(conversationWith(this.agent, state.caller).audience);
    journal.add({
      method: 'model.call',
      content: {
        purpose: 'turn',
        model: model.name,
        step,
        usage,
        durationMs,
        memory: supplied,
        ...(calls.length > 0 && { parts }),
        ...(isTraced && { prompt: { system, messages: withoutFiles(messages) as Json[] } }),
      },
    });
    return { ...answer, calls, isMarkup };
  }

  private noAnswerError(answer: StepAnswer, isLast: boolean): AgentError {
    const askedForTools = answer.isMarkup || answer.parts.some((part) => part.type === 'tool-call');
    if (isLast && (askedForTools || this.setup.journal.state.iterations > 1)) {
      const limit = this.agent.settings.maxIterations;
      return new AgentError(
        'max-iterations',
        `The model gave no answer within ${limit} calls. Raise maxIterations, or make the task or the tools clearer.`,
      );
    }
    const cause = answer.cutOff
      ? "reached its token limit before it answered. Raise the model's maximum output tokens."
      : 'gave an empty answer. Try again, or choose another model.';
    return new AgentError('model-error', `The model "${this.setup.journal.state.model}" ${cause}`);
  }

  /** The reply as the flow gets it and as history keeps it. */
  private async outputOf(answer: StepAnswer, isLast: boolean): Promise<{ output: Json; text: string }> {
    const schema = this.agent.settings.outputSchema;
    if (answer.text.trim() === '') throw this.noAnswerError(answer, isLast);
    if (!schema) {
      if (answer.cutOff)
        this.setup.journal.warn("The reply was cut off at the token limit. Raise the model's maximum output tokens.");
      return { output: answer.text, text: cutWithMarker(answer.text, LIMITS.messageChars) };
    }
    let parsed = parseReply(answer.text, schema);
    if ('problem' in parsed) {
      const correction: ModelMessage[] = [
        { role: 'assistant', content: answer.text },
        { role: 'user', content: correctionRequest(parsed.problem) },
      ];
      const corrected = await this.ask({ toolbox: new Map(), broughtTools: [], withheld: [], correction }, true);
      parsed = parseReply(corrected.text, schema);
    }
    if ('value' in parsed) return { output: parsed.value, text: JSON.stringify(parsed.value) };
    throw new AgentError(
      'model-error',
      `The answer does not match the output schema, even after a correction: ${parsed.problem}. Simplify the schema, or choose a stronger model.`,
    );
  }

  private async reply(answer: StepAnswer, isLast: boolean): Promise<TurnResult> {
    const { output, text } = await this.outputOf(answer, isLast);
    const { journal, signal } = this.setup;
    const { context, contextSize, learnFromReplies } = this.agent.settings;
    const { caller, runId, iterations, usage, toolResults, startedAt, userName, quiet = false } = journal.state;
    const speaker = { userId: caller.userId, name: userName };
    const learnt = {
      time: startedAt,
      speaker,
      message: journal.state.text,
      toolResults,
      reply: text,
      learnFromReplies,
    };
    const jobs = journal.state.isRepeat ? [] : extractionJobs(this.agent, caller, runId, learnt);
    const windowTurns = this.agent.model.promptCache && !this.setup.brought ? this.setup.history.length : undefined;
    signal.throwIfAborted();
    journal.add({ method: 'agent.response', content: { text, iterations, usage, windowTurns } });
    await journal.end({ followUp: { jobs, keepVerbatim: context === 'summary' ? contextSize : undefined } });
    return { status: 'replied', output, run: journal.info, quiet };
  }

  /** The turn is stored as far as it came. It is no part of history until the client sends the results. */
  private async handOver(text: string, calls: ToolCall[]): Promise<TurnResult> {
    const { journal, signal } = this.setup;
    signal.throwIfAborted();
    await journal.end({});
    return { status: 'replied', output: text, calls, run: journal.info, quiet: true };
  }

  private async pause(reviews: ReviewRequest[]): Promise<TurnResult> {
    const { journal, signal } = this.setup;
    const { state } = journal;
    signal.throwIfAborted();
    for (const { id, tool, input } of reviews) journal.add({ method: 'review.request', content: { id, tool, input } });
    // A sub-agent's pause is stored inside its orchestrator's, so that one commit holds the whole of it.
    const pause = state.callerRunId ? undefined : { state, reviews, timeoutMs: this.agent.settings.reviewTimeoutMs };
    await journal.end({ pause });
    return { status: 'paused', reviews, state, run: journal.info, quiet: state.quiet ?? false };
  }
}
