import type { Node, NodeAPI } from 'node-red';
import { fileNameOf, parseAttachments } from '../../lib/agent/attachments/parse-attachments';
import { parseMessage } from '../../lib/agent/attachments/parse-message';
import { parseReviewAnswer } from '../../lib/agent/reviews/review-answer';
import { type SubmittedMessage, type TurnMessage } from '../../lib/agent/turn/turn-types';
import { AgentError } from '../../lib/common/agent-error';
import { parseName } from '../../lib/common/ids';
import { isRecord, toJson } from '../../lib/common/json';
import { checkLength, LIMITS } from '../../lib/common/limits';
import { toText } from '../../lib/common/text';
import type { ReviewAnswer } from '../../lib/memory/reviews/reviews';
import { addressSettings, callerReader } from '../common/caller-reader';
import type { ConfigReader } from '../common/config-reader';
import { type Message, type TypedProperty, typedProperty } from '../common/typed-property';
import { AGENT_PROPERTIES } from './properties';

export type AgentInput = { message: SubmittedMessage } | { answer: ReviewAnswer };

/** A flow may use `msg.review` for something of its own, such as a customer's review. */
export function isAboutOurReview(review: unknown): boolean {
  return isRecord(review) && ('approved' in review || ('id' in review && 'tool' in review));
}

/** Turns a Node-RED message into what the agent takes. */
export class InputReader {
  private readonly text: TypedProperty;
  private readonly attachments: TypedProperty;
  private readonly userName: TypedProperty;
  private readonly instruction: TypedProperty;
  private readonly readIds: ReturnType<typeof callerReader>;

  constructor(RED: NodeAPI, node: Node, config: ConfigReader<typeof AGENT_PROPERTIES>) {
    this.text = typedProperty(RED, node, config.typed('userMessage'));
    this.attachments = typedProperty(RED, node, config.typed('attachments'));
    this.userName = typedProperty(RED, node, config.typed('userName'));
    this.instruction = typedProperty(RED, node, config.typed('systemInstruction'));
    this.readIds = callerReader(RED, node, addressSettings(config));
  }

  async read(msg: Message): Promise<AgentInput> {
    if (isAboutOurReview(msg.review)) return { answer: parseReviewAnswer(msg.review, 'msg.review') };
    const value = await this.text.read(msg);
    const attached = await this.attachments.read(msg);
    // The Read File node names its Buffer here.
    const filename = fileNameOf(msg.filename);
    const attachments = parseAttachments(this.attachments.source, attached, filename);
    if ((value === undefined || value === null) && attachments.length === 0) {
      // An answer to a review that lacks `approved` is told so.
      if (isRecord(msg.review)) return { answer: parseReviewAnswer(msg.review, 'msg.review') };
      throw new AgentError('invalid-input', `There is no message in ${this.text.source}. Send some text there.`);
    }
    // Both properties may name the same file, which is then sent once.
    const parts = parseMessage(attachments.length > 0 && value === attached ? '' : (value ?? ''), filename);
    const message: SubmittedMessage = {
      text: parts.text,
      attachments: [...parts.attachments, ...attachments],
      caller: (await this.readIds(msg)).caller(),
      userName: parseName(`The user name in ${this.userName.source}`, await this.userName.read(msg)),
      metadata: msg.metadata === undefined ? undefined : toJson('msg.metadata', msg.metadata),
    };
    return { message };
  }

  /** `origin` is the message that started the turn, or its orchestrator's. A chat from the editor has none. */
  async instructionFor(
    origin: unknown,
    { text, caller, userName, metadata, callerRunId }: TurnMessage,
  ): Promise<string> {
    const isOwn = isRecord(origin) && !callerRunId;
    const msg = isOwn ? origin : { ...(isRecord(origin) ? origin : {}), payload: text, ...caller, userName, metadata };
    const instruction = toText('The system instruction', (await this.instruction.read(msg as Message)) ?? '');
    checkLength('The system instruction', instruction, LIMITS.messageChars);
    return instruction;
  }
}
