const assert = require('node:assert/strict');
const { findCredential, maskDeep, maskJson, maskSecrets } = require('#lib/common/secrets');
const { hostileText, seeded } = require('#support/hostile-json');

const filler = (length) => 'A1b2'.repeat(length).slice(0, length);

describe('secrets', () => {
  it('are masked in well-known formats, and the text around them stays', () => {
    const secrets = [
      `sk-proj-${filler(40)}`,
      `AKIA${filler(16).toUpperCase()}`,
      `AIza${filler(35)}`,
      `SG.${filler(22)}.${filler(43)}`,
      `ya29.${filler(90)}`,
      `GOCSPX-${filler(28)}`,
      `https://hooks.slack.com/services/T${filler(8)}/B${filler(8)}/${filler(24)}`,
      `https://discord.com/api/webhooks/123456789012345678/${filler(68)}`,
      `shpat_${filler(32)}`,
      `glsa_${filler(32)}_0a1b2c3d`,
      `xoxb-${filler(24)}`,
      `123456789:AA${filler(33)}`,
      `eyJ${filler(20)}.eyJ${filler(20)}.${filler(20)}`,
      `-----BEGIN RSA PRIVATE KEY-----\n${filler(64)}\n-----END RSA PRIVATE KEY-----`,
    ];
    for (const secret of secrets) assert.equal(maskSecrets(`Use "${secret}" now`), 'Use "[redacted]" now');
    assert.equal(maskSecrets('mqtt://pi:hunter2@broker/x'), 'mqtt://pi:[redacted]@broker/x');
  });

  it('are masked amid a script without spaces, and when they are in one', () => {
    assert.equal(maskSecrets(`密钥sk-${filler(24)}和 x://用户:密码@h`), '密钥[redacted]和 x://用户:[redacted]@h');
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

  it('are never our ids, but are anything in free-form JSON', () => {
    const key = `sk-${filler(24)}`;
    const record = { caller: { userId: key, sessionId: key }, text: key, metadata: { userId: key } };
    assert.deepEqual(maskDeep(record), { ...record, text: '[redacted]', metadata: { userId: '[redacted]' } });
    assert.deepEqual(maskJson({ userId: key }), { userId: '[redacted]' });
  });

  it('are found amid hostile text, of which masking twice changes nothing more', () => {
    const random = seeded(5);
    const key = `sk-${filler(24)}`;
    for (let round = 0; round < 300; round++) {
      const [before, after] = [hostileText(random, 40), hostileText(random, 40)];
      const masked = maskSecrets(`${before} ${key} ${after}`);
      assert.ok(!masked.includes(key), JSON.stringify(before));
      assert.equal(maskSecrets(masked), masked);
      if (!findCredential('note', before)) assert.equal(maskSecrets(before), before);
    }
  });

  it('are a key that is cut off, but not the prose after its header', () => {
    const header = '-----BEGIN RSA PRIVATE KEY-----';
    assert.equal(maskSecrets(`${header}\n${filler(64)}\n${filler(64)} is refused`), '[redacted] is refused');
    assert.equal(maskSecrets(`${header} is refused by nginx`), `${header} is refused by nginx`);
  });
});
