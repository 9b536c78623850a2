const { tool } = require('#harness/http-flows');

const call = (name, input = {}) => ({ name, input });

/** A tool whose flow returns this text. */
const returns = (id, text, properties = {}) =>
  tool(id, properties, `msg.payload = ${JSON.stringify(text)}; return msg;`);

/** A line for each message: the names of its tool calls, or its role and text. */
const shapeOf = (messages) =>
  messages.map(({ role, text, toolCalls }) =>
    toolCalls?.length ? toolCalls.map(({ name }) => name).join('+') : `${role}: ${text}`,
  );

module.exports = { call, returns, shapeOf };
