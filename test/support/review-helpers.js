const { exposed, functionNode, tool } = require('#harness/http-flows');

const AMOUNT = { type: 'object', properties: { amount: { type: 'number' } }, required: ['amount'] };
const pay = (amount) => ({ name: 'pay', input: { amount } });
let mark = 0;

/** A tool that needs approval. It logs each run, which unlike context survives a kill. */
function payTool(ending = 'msg.payload = `paid ${msg.payload.amount}`; return msg;') {
  mark += 1;
  return tool('pay', { approval: true, parameters: AMOUNT }, `node.warn('RAN ${mark}.'); ${ending}`);
}

/** How often the latest `payTool` has run. */
const paymentsIn = (rig) => rig.nodeRed.log().split(`RAN ${mark}.`).length - 1;

/** POST /peek takes the messages that belong to no request. */
const unanswered = [
  functionNode('peek', "msg.payload = global.get('unanswered'); global.set('unanswered', []); return msg;"),
  exposed('/peek', 'peek'),
];

module.exports = { pay, paymentsIn, payTool, unanswered };
