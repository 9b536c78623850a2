const assert = require('node:assert/strict');
const { findCredential, maskDeep, maskSecrets } = require('#lib/common/secrets');

const filler = (length) => 'A1b2'.repeat(length).slice(0, length);

describe('secrets', () => {
  it('are masked in well-known formats, and the text around them stays', () => {
    const secrets = [
      `sk-proj-${filler(40)}`,
      `AKIA${filler(16).toUpperCase()}`,
      `AIza${filler(35)}`,
      `xoxb-${filler(24)}`,
      `123456789:AA${filler(33)}`,
      `eyJ${filler(20)}.eyJ${filler(20)}.${filler(20)}`,
      `-----BEGIN RSA PRIVATE KEY-----\n${filler(64)}\n-----END RSA PRIVATE KEY-----`,
    ];
    for (const secret of secrets) assert.equal(maskSecrets(`Use "${secret}" now`), 'Use "[redacted]" now');
    assert.equal(maskSecrets('mqtt://pi:hunter2@broker/x'), 'mqtt://pi:[redacted]@broker/x');
  });

  it('are not seen in ordinary facts', () => {
    const facts = { token_budget: 500, favourite_key: 'C minor', has_password: true, note: `task-${filler(30)}` };
    for (const [key, value] of Object.entries(facts)) assert.equal(findCredential(key, value), undefined);
  });

  it('are found by their name, at any depth', () => {
    assert.match(findCredential('wifi', { guest: [{ 'WiFi Password': 'x' }] }), /"WiFi Password" names a credential/);
    assert.match(findCredential('openaiApiKey', 'x'), /names a credential/);
  });

  it("stay in the provider's own fields", () => {
    const key = `sk-${filler(40)}`;
    const part = { type: 'tool-call', input: { key }, providerOptions: { signature: key } };
    assert.deepEqual(maskDeep(part), { ...part, input: { key: '[redacted]' } });
  });

  it('are a key that is cut off, but not the prose after its header', () => {
    const header = '-----BEGIN RSA PRIVATE KEY-----';
    assert.equal(maskSecrets(`${header}\n${filler(64)}\n${filler(64)} is refused`), '[redacted] is refused');
    assert.equal(maskSecrets(`${header} is refused by nginx`), `${header} is refused by nginx`);
  });
});
