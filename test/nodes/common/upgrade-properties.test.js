const assert = require('node:assert/strict');
const { AGENT_PROPERTIES } = require('#nodes/agent/properties');
const { ConfigReader } = require('#nodes/common/config-reader');
const { flag, proposing } = require('#nodes/common/property-table');
const { CONFIG_VERSION, upgradeProperties } = require('#nodes/common/upgrade-properties');
const releasedFlows = require('../../fixtures/release-1/flows.json');

const upgrade = (saved) => upgradeProperties(AGENT_PROPERTIES, saved);

describe('upgrading node properties', () => {
  it('keeps all that the first release saved, and changes nothing the second time', () => {
    const agents = releasedFlows.filter(({ type }) => type === 'agent');
    assert.ok(agents.length > 0);
    for (const saved of agents) {
      const upgraded = upgrade(Object.freeze(saved));
      for (const name of Object.keys(AGENT_PROPERTIES)) {
        if (name in saved) assert.deepEqual(upgraded[name], saved[name], name);
      }
      assert.equal(upgraded.configVersion, CONFIG_VERSION);
      assert.deepEqual(upgrade(upgraded), upgraded);
    }
  });

  it('gives an old node the default, not what a new one is proposed', () => {
    assert.equal(upgradeProperties({ fresh: proposing(flag(false), true) }, { configVersion: 1 }).fresh, false);
  });

  it('keeps blank text, and takes any other blank for the default', () => {
    const { exclusiveRelations, contextSize, learn } = upgrade({ exclusiveRelations: '', contextSize: ' ', learn: '' });
    assert.deepEqual([exclusiveRelations, contextSize, learn], ['', 20, true]);
  });

  it('reads a hand-written session id as that id, and gives a default only to its own type', () => {
    assert.equal(upgrade({ sessionId: 'kitchen' }).sessionIdType, 'str');
    assert.equal(upgrade({ sessionId: 'auto' }).sessionIdType, 'auto');
    assert.deepEqual([upgrade({}).userId, upgrade({ userIdType: 'str' }).userId], ['userId', '']);
  });

  it('refuses a node from a newer release', () => {
    const saved = { configVersion: CONFIG_VERSION + 1 };
    assert.throws(() => new ConfigReader(AGENT_PROPERTIES, saved), { code: 'invalid-config', message: /newer/ });
  });
});
