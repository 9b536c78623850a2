const { functionNode } = require('#harness/http-flows');

const KEY = 'the-right-key';

const logged = (label, expression) =>
  functionNode(`log-${label}`, `node.log('${label} ' + JSON.stringify(${expression}));`);
const WATCHERS = [
  { id: 'status', type: 'status', scope: ['agent'], wires: [['log-status']] },
  logged('status', 'msg.status.text ?? ""'),
  logged('piece', 'msg.payload'),
];

/** The rig's agent on a real server. `real` is from `useRealServer`, and `currentRig` returns the suite's rig. */
class RealAgent {
  constructor(route, real, currentRig) {
    Object.assign(this, { route, real, currentRig });
  }

  get rig() {
    return this.currentRig();
  }

  get proxy() {
    return this.real.proxy;
  }

  /** Short prompts and answers, because a token takes milliseconds to read and more to write. */
  reset({ model, agent, nodes = [], ...others } = {}) {
    this.logStart = this.rig.nodeRed.log().length;
    return this.rig.reset({
      model: { ...this.connection(), temperature: 0, maxOutputTokens: 8, ...model },
      agent: { systemInstruction: 'Answer briefly.', memoryTools: 'off', wires: [[], [], ['log-piece']], ...agent },
      nodes: [...WATCHERS, ...nodes],
      apiKey: KEY,
      ...others,
    });
  }

  connection(url = this.proxy.url) {
    return { provider: this.route.provider, baseUrl: url + this.route.path, model: this.real.server.model };
  }

  /** The exchanges that asked the model, as opposed to those about it. */
  get calls() {
    return this.proxy.exchanges.filter(({ body }) => body.messages);
  }

  get statuses() {
    return this.#logged('status');
  }

  /** The streamed text, piece by piece. */
  get pieces() {
    return this.#logged('piece');
  }

  #logged(label) {
    const log = this.rig.nodeRed.log().slice(this.logStart);
    return [...log.matchAll(new RegExp(`log-${label}\\] ${label} (.*)\n`, 'g'))].map(([, json]) => JSON.parse(json));
  }
}

/** Everything that a request puts before the model. */
const promptOf = ({ body }) => JSON.stringify([body.system, body.messages]);

/** About this many tokens. */
const filler = (tokens) => 'apple river stone '.repeat(tokens / 3);

module.exports = { filler, KEY, promptOf, RealAgent };
