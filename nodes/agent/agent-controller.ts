import type { Node, NodeAPI } from 'node-red';
import { Agent } from '../../lib/agent/agent';
import type { StillWaiting } from '../../lib/agent/reviews/review-desk';
import { findOpenCall } from '../../lib/agent/tools/flow-tool';
import type { Arrival, RunInfo, RunState, TurnResult } from '../../lib/agent/turn/turn-types';
import { toAgentError } from '../../lib/common/agent-error';
import { groupOfSession } from '../../lib/common/ids';
import type { Model } from '../../lib/model/model';
import type { OpenMemory } from '../agent-memory/memory-settings';
import { TOOL_CALL_PROPERTY } from '../agent-tool/tool-message';
import type { ConfigReader, TypedSetting } from '../common/config-reader';
import { configOf } from '../common/configured';
import { nodeNameOf } from '../common/node-name';
import { type Exchange, Outlet, type Outputs } from '../common/outlet';
import { placementOf } from '../common/placement';
import type { NamesOf } from '../common/property-table';
import { reportable } from '../common/report-error';
import { type Message, outputWriter } from '../common/typed-property';
import { withUserRemedy } from '../common/user-remedy';
import { deployment } from '../deployment';
import { readAgentSettings } from './agent-settings';
import { AgentStatus } from './agent-status';
import { InputReader, isAboutOurReview } from './input-reader';
import { AGENT_PROPERTIES } from './properties';

/** Carries messages between an `agent` node and its agent. */
export class AgentController {
  readonly agent: Agent;
  private readonly reader: InputReader;
  private readonly status: AgentStatus;
  private readonly outlet: Outlet;
  private readonly writeOutput: ReturnType<typeof outputWriter>;
  private readonly streams: boolean;
  private readonly userId: TypedSetting;
  private reading: Promise<unknown> = Promise.resolve();

  constructor(
    private readonly RED: NodeAPI,
    private readonly node: Node,
    config: ConfigReader<typeof AGENT_PROPERTIES>,
  ) {
    const modelOf = (property: NamesOf<typeof AGENT_PROPERTIES, 'config'>): Model =>
      configOf(RED, 'agent-model', config.text(property), property);
    const model = modelOf('model');
    const fallbackModel = config.text('fallbackModel') ? modelOf('fallbackModel') : null;
    const backgroundModel = config.text('backgroundModel') ? modelOf('backgroundModel') : model;
    const memory = configOf<OpenMemory>(RED, 'agent-memory', config.text('memory'), 'memory');
    const settings = readAgentSettings(config, node.id, memory);
    this.reader = new InputReader(RED, node, config);
    this.writeOutput = outputWriter(RED, config.text('output'));
    this.streams = config.flag('stream');
    this.userId = config.typed('userId');
    this.status = new AgentStatus(node);
    this.outlet = new Outlet(RED, node);
    this.agent = new Agent({
      placement: placementOf(node),
      settings,
      client: memory.client,
      model,
      fallbackModel,
      transcriptionModel: config.text('transcriptionModel') ? modelOf('transcriptionModel') : null,
      backgroundModel,
      deployment,
      host: {
        instructionFor: (origin, message) => this.reader.instructionFor(origin, message),
        onResumed: (state, resume) => this.sendResumed(state, resume),
        onActivity: (activity) => this.status.setActivity(activity),
        onProgress: (progress) => this.status.setProgress(progress),
        onPause: (pause) => this.status.setPause(pause),
        onFault: (error) => void reportable(node, error),
        nameOf: (id) => nodeNameOf(RED, id),
        log: (message) => node.log(message),
        warn: (message) => node.warn(message),
      },
    });
    node.status({});
    const showTrouble = (): void => this.status.setTrouble(memory.client.trouble);
    node.on('close', memory.client.onTrouble(showTrouble));
    showTrouble();
    this.agent.reviews.watchOpen((isOpen) => this.status.setReviewOpen(isOpen));
    memory.client
      .call('ping', { memory: settings.memory })
      .catch((error: unknown) => this.status.setError(toAgentError(error)));
  }

  receive(exchange: Exchange): void {
    const { msg } = exchange;
    const arrival = { ...this.arrivalOf(exchange), heldSessions: findOpenCall(msg[TOOL_CALL_PROPERTY])?.heldSessions };
    // Reading a message may wait for JSONata or a context store. One at a time keeps the order of arrival.
    const input = this.reading.then(() => this.reader.read(msg));
    const result = input.then((read) =>
      'answer' in read ? this.agent.reviews.answer(read.answer, arrival) : this.agent.submit(read.message, arrival),
    );
    this.reading = input.catch(() => {});
    void this.finish(exchange, result);
  }

  /** A run that goes on with no message to answer leaves on a new one. */
  private sendResumed(state: RunState, resume: (arrival: Arrival) => Promise<TurnResult>): void {
    const { node } = this;
    const { caller, metadata, quiet } = state;
    const groupId = groupOfSession(caller.sessionId);
    const msg: Message = {
      _msgid: this.RED.util.generateId(),
      ...(groupId === null ? { sessionId: caller.sessionId } : { groupId }),
      userId: caller.userId ?? undefined,
      metadata,
    };
    const exchange: Exchange = {
      msg,
      send: (outputs) => node.send(outputs),
      done: (error) => error && node.error(error, quiet ? undefined : msg),
    };
    void this.finish(exchange, resume(this.arrivalOf(exchange)));
  }

  private arrivalOf({ msg, send }: Exchange): Arrival {
    const onText = (piece: string, run: RunInfo): void => {
      const copy = this.copyOf(msg, run);
      if (isAboutOurReview(copy.review)) delete copy.review;
      this.writeOutput(copy, piece);
      send([null, null, copy]);
    };
    return { origin: msg, onText: this.streams ? onText : undefined };
  }

  private copyOf(msg: Message, run: RunInfo): Message {
    return this.RED.util.cloneMessage({ ...msg, agent: run });
  }

  private async finish(exchange: Exchange, pending: Promise<TurnResult | StillWaiting>): Promise<void> {
    let outputs: Outputs;
    try {
      outputs = this.outputsOf(exchange.msg, await pending);
    } catch (thrown) {
      const error = withUserRemedy(reportable(this.node, thrown), this.userId);
      this.status.setError(error);
      return this.outlet.fail(exchange, error);
    }
    await this.outlet.succeed(exchange, outputs);
  }

  private outputsOf(msg: Message, result: TurnResult | StillWaiting): Outputs {
    if (result.status === 'waiting') {
      const { runId, sessionId, userId, pendingReviews } = result;
      msg.agent = { id: this.agent.settings.memory.agentId, runId, sessionId, userId, pendingReviews };
      return [];
    }
    this.status.setResult(result);
    if (result.quiet) return [];
    if (result.status === 'paused') {
      return [
        null,
        result.reviews.map(({ id, tool, input }) => ({ ...this.copyOf(msg, result.run), review: { id, tool, input } })),
      ];
    }
    if (isAboutOurReview(msg.review)) delete msg.review;
    this.writeOutput(msg, result.output);
    msg.agent = result.run;
    return [msg];
  }
}
