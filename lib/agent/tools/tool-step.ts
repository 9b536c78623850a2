import { isDeepStrictEqual } from 'node:util';
import { v7 as uuid } from 'uuid';
import { InternalError, messageOf, toAgentError } from '../../common/agent-error';
import { isRecord, type Json, toJson } from '../../common/json';
import { LIMITS } from '../../common/limits';
import { MASK } from '../../common/secrets';
import { cutWithMarker } from '../../common/text';
import { isMcpToolId } from '../../mcp/client/offer-tools';
import type { ReviewAnswer, ReviewRequest } from '../../memory/reviews/reviews';
import type { Answers, RunState, ToolCall, WaitingCall } from '../turn/turn-types';
import type { OfferedTool, Toolbox, ToolOutcome, TurnContext } from './offered-tool';

const DROPPED_IN_PAUSE = '(The result was not kept while a call waited for review. Ask again if you need it.)';

/** What becomes of one call: it runs, fails without running, or waits for a review. */
type Plan = { call: ToolCall } & (
  { tool: OfferedTool; run: () => Promise<ToolOutcome> } | { error: string } | { review: ReviewRequest }
);

/** The arguments with the schema's defaults, or why the tool cannot take them. */
export function checkArguments(
  tool: Pick<OfferedTool, 'parameters'>,
  given: Json,
): { input: Json } | { error: string } {
  if (!isRecord(given)) return { error: 'Invalid arguments: they must be one complete JSON object.' };
  const input = structuredClone(given);
  let problem = tool.parameters.problemWith(input, 'arguments');
  if (problem) {
    // Models often write null for a parameter that they mean to leave out.
    const required = [tool.parameters.schema.required].flat();
    for (const [name, value] of Object.entries(input))
      if (value === null && !required.includes(name)) delete input[name];
    problem = tool.parameters.problemWith(input, 'arguments');
  }
  return problem ? { error: `Invalid arguments: ${problem}.` } : { input };
}

/** Arguments that are safe to store, however deeply the model nested them. */
export function storableInput(input: Json): Json {
  try {
    return toJson('The arguments', input);
  } catch (error) {
    return messageOf(error);
  }
}

function planCall(call: ToolCall, toolbox: Toolbox, turn: TurnContext): Plan {
  const tool = toolbox.get(call.tool);
  if (!tool)
    return {
      call,
      error: `There is no tool "${call.tool}". The tools are: ${[...toolbox.keys()].join(', ') || 'none'}.`,
    };
  const checked = checkArguments(tool, call.input);
  if ('error' in checked) return { call, ...checked };
  const { input } = checked;
  if (tool.approval)
    return { call: { ...call, input }, review: { id: uuid(), tool: call.tool, toolId: tool.id, input } };
  return { call, tool, run: () => tool.run(input, turn) };
}

function refusalOf(answer: ReviewAnswer | undefined): string {
  if (answer?.expired) return 'The call was refused, because nobody reviewed it in time. It did not run.';
  return `The call was refused by a reviewer and did not run.${answer?.reason ? ` Reason: ${answer.reason}` : ''}`;
}

function planWaitingCall(waiting: WaitingCall, answers: Answers, toolbox: Toolbox, turn: TurnContext): Plan {
  const call = { step: waiting.step, callId: waiting.callId, tool: waiting.tool, input: waiting.input };
  const tool = [...toolbox.values()].find(({ id }) => id === (waiting.toolId ?? waiting.nodeId));
  const cause = isMcpToolId(waiting.toolId)
    ? 'The MCP server is down, or no longer has the tool'
    : 'The tool is no longer deployed';
  const gone = { call, error: `${cause}. The call did not run.` };
  if ('subRun' in waiting) {
    const resume = tool?.resume;
    return tool && resume ? { call, tool, run: () => resume(waiting.subRun, answers, turn) } : gone;
  }
  const answer = answers.get(waiting.reviewId);
  if (!answer?.approved) return { call, error: refusalOf(answer) };
  if (!tool) return gone;
  const checked = checkArguments(tool, answer.input ?? call.input);
  if ('error' in checked) return { call, ...checked };
  const { input } = checked;
  if (JSON.stringify(input).includes(MASK)) {
    return {
      call,
      error: 'The arguments held a secret, which is not stored while a call waits for review. The call did not run.',
    };
  }
  const isChanged = !isDeepStrictEqual(input, call.input);
  const note = isChanged ? `A reviewer changed the arguments to ${JSON.stringify(input)}. Result: ` : '';
  return { call: { ...call, input }, tool, run: async () => note + String(await tool.run(input, turn)) };
}

function respond(
  { journal }: TurnContext,
  { step, callId, tool }: ToolCall,
  text: string,
  failed: boolean,
  isKept = true,
): string {
  const output = cutWithMarker(text, LIMITS.toolResultChars);
  const content = { step, callId, tool, output, ...(failed && { failed }) };
  if (isKept) journal.add({ method: 'tool.response', content });
  else journal.addUnkept({ method: 'tool.response', content });
  return output;
}

/** Runs one call and commits its result. Returns the reviews that its sub-agent waits for. */
async function perform(
  plan: Plan & { tool: OfferedTool; run: () => Promise<ToolOutcome> },
  turn: TurnContext,
): Promise<ReviewRequest[]> {
  const { call, tool } = plan;
  const { state } = turn.journal;
  try {
    const outcome = await plan.run();
    if (typeof outcome !== 'string') {
      state.waiting.push({ ...call, toolId: tool.id, subRun: outcome.subRun });
      return outcome.reviews;
    }
    const text = respond(turn, call, outcome, false, !tool.quotesOthers);
    if (!tool.isMemoryTool) state.toolResults.push({ tool: call.tool, text });
  } catch (error) {
    turn.signal.throwIfAborted();
    const ownMemoryFailed =
      tool.isMemoryTool && ['storage-error', 'interrupted', 'internal-error'].includes(toAgentError(error).code);
    if (ownMemoryFailed || error instanceof InternalError) throw error;
    respond(turn, call, messageOf(error), true);
  }
  await turn.journal.commit();
  return [];
}

async function carryOut(plans: Plan[], turn: TurnContext): Promise<ReviewRequest[]> {
  const { journal } = turn;
  const reviews: ReviewRequest[] = [];
  for (const plan of plans) {
    if ('review' in plan) {
      journal.state.waiting.push({ ...plan.call, toolId: plan.review.toolId, reviewId: plan.review.id });
      reviews.push(plan.review);
      continue;
    }
    journal.add({ method: 'tool.request', content: plan.call });
    if ('error' in plan) respond(turn, plan.call, plan.error, true);
  }
  if (reviews.length === plans.length) return reviews;
  // On disk before anything runs: after a crash, these calls replay as interrupted instead of running again.
  turn.signal.throwIfAborted();
  await journal.commit();

  const runnable = plans.filter((plan) => 'run' in plan);
  const inFlows = runnable.filter((plan) => !plan.tool.isMemoryTool).map((plan) => perform(plan, turn));
  // Memory calls are quick, and a read must see the write before it.
  const inMemory = runnable
    .filter((plan) => plan.tool.isMemoryTool)
    .reduce((before, plan) => before.then(() => perform(plan, turn)), Promise.resolve<ReviewRequest[]>([]));
  for (const result of await Promise.allSettled([...inFlows, inMemory])) {
    if (result.status === 'rejected') throw result.reason;
    reviews.push(...result.value);
  }
  return reviews;
}

/** A paused turn is stored with its results, where another member's `forget` would not find their words. */
function dropQuotesOfOthers({ transcript }: RunState, toolbox: Toolbox): void {
  for (const [index, event] of transcript.entries()) {
    if (event.method === 'tool.response' && toolbox.get(event.content.tool)?.quotesOthers)
      transcript[index] = { ...event, content: { ...event.content, output: DROPPED_IN_PAUSE } };
  }
}

/** Runs the calls of one step side by side. Returns the reviews that the run must wait for. */
export async function runCalls(calls: ToolCall[], toolbox: Toolbox, turn: TurnContext): Promise<ReviewRequest[]> {
  const plans = calls.map((call) => planCall(call, toolbox, turn));
  const reviews = await carryOut(plans, turn);
  if (reviews.length > 0) dropQuotesOfOthers(turn.journal.state, toolbox);
  return reviews;
}

/** Goes on with the calls that waited, now that their reviews are answered. */
export function resumeCalls(
  state: RunState,
  answers: Answers,
  toolbox: Toolbox,
  turn: TurnContext,
): Promise<ReviewRequest[]> {
  return carryOut(
    state.waiting.splice(0).map((waiting) => planWaitingCall(waiting, answers, toolbox, turn)),
    turn,
  );
}
