const assert = require('node:assert/strict');
const { callAdmin } = require('#harness/admin-api');

/** The admin routes of the rig's agent. `…` in a route stands for `agents/agent`. */
function adminClient({ nodeRed }) {
  const call = (route, body) => callAdmin(nodeRed, route.replace('…', 'agents/agent'), { body });

  async function ok(route, body) {
    const answer = await call(route, body);
    assert.equal(answer.status, 200, `${route}: ${JSON.stringify(answer.body)}`);
    return answer.body;
  }

  /** `expected` is such as "400 invalid-input". */
  async function refuses(expected, route, body) {
    const answer = await call(route, body);
    assert.equal(`${answer.status} ${answer.body.error?.code}`, expected, `${route}: ${JSON.stringify(answer.body)}`);
    return answer.body.error.message;
  }

  /** Follows `next` to the end, and gives what `pick` takes from each item, page by page. */
  async function pages(route, pick) {
    const all = [];
    for (let cursor = ''; cursor !== null;) {
      const { items, next } = await ok(`${route}&cursor=${encodeURIComponent(cursor)}`);
      all.push(items.map(pick));
      cursor = next;
    }
    return all;
  }

  return { ok, pages, refuses };
}

module.exports = { adminClient };
