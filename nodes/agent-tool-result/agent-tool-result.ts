import type { Node, NodeAPI, NodeDef } from 'node-red';
import { findOpenCall } from '../../lib/agent/tools/flow-tool';
import { messageOf } from '../../lib/common/agent-error';
import { toText } from '../../lib/common/text';
import { TOOL_CALL_PROPERTY } from '../agent-tool/tool-message';
import type { Message } from '../common/typed-property';

/** Some providers refuse an empty tool result. */
const NO_RESULT = 'Done, with no result.';

/** Trouble here is a warning: as an error, a Catch node wired to this one would feed it back. */
function answerCall(node: Node, msg: Message): void {
  const call = findOpenCall(msg[TOOL_CALL_PROPERTY]);
  if (!call) {
    node.warn(
      msg[TOOL_CALL_PROPERTY]
        ? 'This result was ignored: its call was answered already, timed out or was interrupted.'
        : `This message belongs to no tool call. Pass on the message from the agent-tool node, with msg.${TOOL_CALL_PROPERTY}.`,
    );
    return;
  }
  try {
    if (msg.error) call.reject(new Error(messageOf(msg.error).replace(/^Error: /, '')));
    else call.resolve((msg.payload === undefined ? '' : toText("The tool's result", msg.payload)) || NO_RESULT);
  } catch (error) {
    node.warn(messageOf(error));
    call.reject(error);
  }
}

export = function register(RED: NodeAPI): void {
  function AgentToolResultNode(this: Node, config: NodeDef): void {
    RED.nodes.createNode(this, config);
    this.on('input', (msg, _send, done) => {
      answerCall(this, msg as Message);
      done();
    });
  }
  RED.nodes.registerType('agent-tool-result', AgentToolResultNode);
};
